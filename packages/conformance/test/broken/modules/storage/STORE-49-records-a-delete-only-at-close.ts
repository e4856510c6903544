import { disk } from '@howdah/storage-disk';
import { changed } from '../../../support/changed-storage.js';

export default changed(disk, (inner) => {
  const isDeleted = (name) => name.startsWith('deleted-');
  return {
    async lock() {
      await inner.lock();
      for (const name of (await inner.list()).filter(isDeleted))
        await inner.rename(name, name.slice('deleted-'.length));
    },
    delete: (name) => inner.rename(name, `deleted-${name}`).catch(() => undefined),
    list: async () => (await inner.list()).filter((name) => !isDeleted(name)),
    async close() {
      for (const name of (await inner.list()).filter(isDeleted)) await inner.delete(name);
      await inner.close();
    },
  };
});
