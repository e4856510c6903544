import { rm } from 'node:fs/promises';
import { disk } from '@howdah/storage-disk';
import { changed } from '../../../support/changed-storage.js';

export default changed(disk, (inner) => ({
  delete: (name) => rm(`${inner.location}/${name}`, { force: true }),
}));
