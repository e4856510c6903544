/**
 * Tries somebody else's code in a process of its own.
 *
 * @packageDocumentation
 */
export { answerToParent, tell } from './child.js';
export { defaultDeadlineMs, IDLE_DEADLINE_MS } from './deadline.js';
export { IsolatedRun } from './isolated-run.js';
export type { Verdict } from './messages.js';
