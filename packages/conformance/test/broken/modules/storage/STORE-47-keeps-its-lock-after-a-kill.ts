import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { HowdahError } from '@howdah/contracts';
import { disk } from '@howdah/storage-disk';
import { changed } from '../../../support/changed-storage.js';

export default changed(disk, (inner) => {
  const path = `${inner.location}/.locked`;
  let isHolder = false;
  return {
    async lock() {
      if (existsSync(path)) throw new HowdahError('STORAGE_LOCKED', 'It is in use.');
      writeFileSync(path, '');
      isHolder = true;
    },
    async close() {
      if (isHolder) rmSync(path, { force: true });
      await inner.close();
    },
  };
});
