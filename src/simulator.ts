/**
 * A whole cluster on a virtual clock, with faults on request, as `howdah/simulator`.
 *
 * @example
 * ```ts
 * import { simulateCluster } from 'howdah/simulator';
 *
 * const cluster = await simulateCluster({ seed: 7, nodes: 6, racks: 2 });
 * await cluster.run(cluster.put('/diary', 'Dear diary'));
 * cluster.loseRack('/rack1');
 * await cluster.runUntil('replica.stored');
 * ```
 *
 * @packageDocumentation
 */
export * from '@howdah/simulator';
