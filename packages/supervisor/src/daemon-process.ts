/* The program of each daemon that `cluster start` runs. Its arguments: role, folder, host. */
import { explain, runDaemon } from './daemon/run-daemon.js';
import type { Role } from './roles.js';

const [role, directory, host] = process.argv.slice(2) as [Role, string, string?];
const stopping = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stopping.abort());
try {
  await runDaemon(directory, { role, host, signal: stopping.signal });
  process.exit(0);
} catch (error) {
  process.stderr.write(`${explain(error)}\n`);
  process.exit(1);
}
