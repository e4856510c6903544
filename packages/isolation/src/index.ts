/**
 * Runs code under test in a child process, with limits on time and memory. A crash, an endless loop
 * or a hang becomes a failed result. This protects against mistakes, and is not a sandbox.
 *
 * @example
 * ```ts
 * const program = new URL('./check.mjs', import.meta.url);
 * const run = new IsolatedRun(program, { seed: 1 }, tmpdir(), defaultDeadlineMs);
 * const { status } = await run.finish();
 * ```
 *
 * @packageDocumentation
 */
export { startHealthReports, sendToParent } from './child.js';
export { defaultDeadlineMs, IDLE_DEADLINE_MS } from './deadline.js';
export { describeHang } from './hangs.js';
export { IsolatedRun } from './isolated-run.js';
export { reportCall } from './last-call.js';
export type { ProgramMessage, IsolatedResult } from './messages.js';
