/**
 * The ports of Howdah: what a transport, a storage, a scheduler, a file system and a task launcher
 * promise. An adapter needs this package and no other.
 *
 * @example
 * ```ts
 * import type { Scheduler } from '@howdah/contracts';
 *
 * // One map at a time, from whichever job has one to give.
 * export default (): Scheduler => ({
 *   assign({ tracker, jobs }) {
 *     if (tracker.slots.map.free === 0) return [];
 *     const [first] = jobs.flatMap((job) => [...job.candidates('map')]);
 *     return first ? [{ action: 'launch', task: first.task, reason: 'it was first' }] : [];
 *   },
 * });
 * ```
 *
 * @packageDocumentation
 */
export * from './configuration.js';
export * from './environment.js';
export * from './errors.js';
export * from './events.js';
export * from './file-system.js';
export * from './hdfs-events.js';
export { invariant, required } from './invariant.js';
export * from './launcher.js';
export * from './mapreduce-events.js';
export * from './node-location.js';
export * from './scheduler.js';
export * from './simulator-events.js';
export * from './storage.js';
export * from './tasks.js';
export * from './transport.js';
