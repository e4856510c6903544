import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tcp } from '@howdah/transport-tcp';
import { refuse, transport } from '../../../support/transports.js';

const lockOf = (address) => join(tmpdir(), `${address}.lock`);

export default transport(
  (inner) => ({
    async listen(accept, address) {
      if (address && existsSync(lockOf(address))) return refuse('ADDRESS_IN_USE');
      const listener = await inner.listen(accept, address);
      const lock = lockOf(listener.address);
      writeFileSync(lock, '');
      return {
        address: listener.address,
        close: () => (rmSync(lock, { force: true }), listener.close()),
      };
    },
  }),
  tcp,
);
