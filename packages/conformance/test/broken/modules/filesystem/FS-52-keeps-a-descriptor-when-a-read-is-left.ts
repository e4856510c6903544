import { closeSync, openSync } from 'node:fs';
import { fileSystem } from '../../../support/change-file-system.js';

export default fileSystem((inner) => ({
  async *read(path, range) {
    const descriptor = openSync('/dev/null', 'r');
    yield* inner.read(path, range);
    closeSync(descriptor);
  },
}));
