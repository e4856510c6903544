import { setTimeout as sleep } from 'node:timers/promises';
import { localFiles } from '../../../support/change-local-files.js';

export default localFiles((inner) => ({
  async rename(from, to) {
    if ((await inner.status(from)).type === 'file') return inner.rename(from, to);
    await inner.mkdirs(to);
    for (const { path } of await inner.list(from)) {
      await sleep(5);
      await inner.rename(path, to + path.slice(from.length));
    }
    await inner.delete(from);
  },
}));
