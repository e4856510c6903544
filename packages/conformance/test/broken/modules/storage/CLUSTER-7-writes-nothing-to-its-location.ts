import { memory } from '@howdah/storage-memory';
import { wrap } from '../../../support/wrap.js';

export default ({ location } = {}) => wrap(memory(), { location });
