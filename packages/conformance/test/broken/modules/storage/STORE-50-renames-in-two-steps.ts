import { renameSync, rmSync } from 'node:fs';
import { disk } from '@howdah/storage-disk';
import { changed } from '../../../support/changed-storage.js';

export default changed(disk, (inner) => ({
  async rename(from, to) {
    await inner.size(from);
    if (from === to) return;
    rmSync(`${inner.location}/${to}`, { force: true });
    renameSync(`${inner.location}/${from}`, `${inner.location}/${to}`);
  },
}));
