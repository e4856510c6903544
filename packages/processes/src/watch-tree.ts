import { fileURLToPath } from 'node:url';
import { WATCHDOG_PROGRAM } from './watchdog-program.js';
import { onParentExit, type Revoke } from './on-parent-exit.js';

/**
 * Ends every process that carries `mark`, with all that they have started, if this process dies.
 * They cannot be left to notice for themselves, since a job's code may be spinning.
 *
 * Call it before any of them starts: the watchdog takes its shell's place, and so its age, and on
 * Linux it does not look at processes older than itself.
 */
export function watchTree(mark: string, watchdog: URL = WATCHDOG_PROGRAM): Revoke {
  // The user's options are for their jobs, and might make the watchdog wait for a debugger.
  const script = 'unset NODE_OPTIONS; exec "$@"';
  return onParentExit(script, process.execPath, fileURLToPath(watchdog), mark);
}
