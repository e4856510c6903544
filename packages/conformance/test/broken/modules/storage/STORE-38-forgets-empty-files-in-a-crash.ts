import { memory } from '@howdah/storage-memory';
import { changed } from '../../../support/changed-storage.js';

export default changed(memory, (inner) => ({
  async crash() {
    const left = await inner.crash();
    for (const name of await left.list())
      if ((await left.size(name)) === 0) await left.delete(name);
    return left;
  },
}));
