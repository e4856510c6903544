/**
 * Cleans up after a process, however it ends.
 *
 * @example
 * ```ts
 * const mark = newMark();
 * const child = spawn('make', { env: { ...process.env, [mark]: '1' } });
 * killTree({ mark, root: child.pid });
 * ```
 *
 * @packageDocumentation
 */
export type { Revoke } from './on-parent-exit.js';
export { newestProcessId, readProcessTable, type ProcessEntry } from './process-table.js';
export {
  killTree,
  membersOf,
  newMark,
  residentBytesOf,
  signalProcess,
  type ProcessTree,
} from './process-tree.js';
export { quoted } from './quoting.js';
export { temporaryFolder, type TemporaryFolder } from './temporary-folder.js';
export { watchTree } from './watch-tree.js';
export { WATCHDOG_PROGRAM } from './watchdog-program.js';
