import { memory } from '@howdah/storage-memory';
import { changed } from '../../../support/changed-storage.js';

export default changed(memory, (inner) => ({
  read: (name, offset, length) => inner.read(name, offset, Math.min(length, 2 ** 26)),
}));
