import { setTimeout as sleep } from 'node:timers/promises';
import { exists, refuse } from '../../../support/change-file-system.js';
import { localFiles } from '../../../support/change-local-files.js';

export default localFiles((inner) => {
  let lock = Promise.resolve();
  async function create(path, options) {
    if (!options?.overwrite && (await exists(inner, path))) return refuse('ALREADY_EXISTS');
    await sleep(5);
    return inner.create(path, { ...options, overwrite: true });
  }
  return {
    create(path, options) {
      const created = lock.then(() => create(path, options));
      lock = created.catch(() => undefined);
      return created;
    },
  };
});
