import { memory } from '@howdah/storage-memory';
import { changed } from '../../../support/changed-storage.js';

export default changed(
  () => memory({ capacityBytes: 2 ** 24 }),
  (inner) => ({
    async rename(from, to) {
      if ((await inner.list()).includes(to)) await inner.rename(to, 'replaced');
      await inner.rename(from, to);
    },
  }),
);
