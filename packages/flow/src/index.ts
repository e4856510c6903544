/**
 * Signals, deadlines and bounded concurrency.
 *
 * @packageDocumentation
 */
export { concurrently } from './concurrently.js';
export { sleep, withDeadline } from './deadline.js';
export { ignore } from './ignore.js';
export { pullEach } from './pull.js';
export { Signal } from './signal.js';
export { unlessAborted } from './unless-aborted.js';
