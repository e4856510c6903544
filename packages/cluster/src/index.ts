/**
 * Wires a transport, a storage and a scheduler into a whole cluster in one process. It does no I/O
 * of its own, so it also runs in a simulation or a browser. On Node, `createCluster` from `howdah`
 * fills in every part that is left out.
 *
 * @example
 * ```ts
 * const cluster = await wireCluster({
 *   transport: inproc(),
 *   storage: memory,
 *   scheduler: fifo(),
 *   clock,
 *   random,
 * });
 * const file = await cluster.hdfs.create('/in.txt');
 * await file.write(new TextEncoder().encode('b\na\n'));
 * await file.close();
 * await cluster.runJob({ job: { input: keyValueTextInput }, input: '/in.txt', output: '/out' });
 * await cluster.stop();
 * ```
 *
 * @packageDocumentation
 */
export * from './client.js';
export * from './cluster.js';
export * from './connector.js';
export { checkAgainstCluster } from './job-keys.js';
export * from './scheduler-settings.js';
export * from './settings.js';
export * from './topology.js';
