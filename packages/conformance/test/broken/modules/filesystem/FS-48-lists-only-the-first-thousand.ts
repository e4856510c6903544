import { listings } from '../../../support/change-file-system.js';

export default listings((entries) => entries.slice(0, 1000));
