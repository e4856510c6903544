import { fileURLToPath } from 'node:url';
import { WATCHDOG_PROGRAM } from './watchdog-program.js';
import { onParentExit, type Revoke } from './on-parent-exit.js';

/**
 * Ends every process that carries `mark`, with all that they have started, if this process dies.
 * They cannot do that themselves, since a job's code may be in an endless loop.
 *
 * Call it before any of them starts: the watchdog keeps the start time of its shell, and on
 * Linux it ignores processes that are older than itself.
 */
export function watchTree(mark: string, watchdog: URL = WATCHDOG_PROGRAM): Revoke {
  // The user's options are for their jobs, and might make the watchdog wait for a debugger.
  const script = 'unset NODE_OPTIONS; exec "$@"';
  return onParentExit(script, process.execPath, fileURLToPath(watchdog), mark);
}
