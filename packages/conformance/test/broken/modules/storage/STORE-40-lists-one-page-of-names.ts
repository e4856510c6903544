import { memory } from '@howdah/storage-memory';
import { changed } from '../../../support/changed-storage.js';

export default changed(memory, (inner) => ({
  list: async () => (await inner.list()).slice(0, 4096),
}));
