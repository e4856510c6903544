/**
 * Starts and stops clusters on this machine, with the Node defaults: TCP on loopback, disk in a
 * temporary folder, and tasks in child processes.
 *
 * @example
 * ```ts
 * await runJob({ job: './wordcount.ts', input: 'books', output: 'counts', reducers: 2 });
 * ```
 *
 * @packageDocumentation
 */
export * from './embedded.js';
export type { JobSource, NodeClusterClient } from './job-files.js';
export * from './open-cluster.js';
export { daemonSettings } from './settings.js';
