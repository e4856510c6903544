/**
 * Hadoop's `FairScheduler`: jobs are grouped in pools, one for each user by default, and the pools
 * share the slots by weight. It waits briefly for slots near a job's input, and can preempt.
 *
 * @example
 * ```ts
 * import { fair } from '@howdah/scheduler-fair';
 *
 * const scheduler = fair({
 *   pools: { production: { minMaps: 20, minSharePreemptionTimeoutMs: 60_000 }, labs: { weight: 2 } },
 *   preemption: true,
 * });
 * ```
 *
 * @packageDocumentation
 */
import type { Scheduler } from '@howdah/contracts';
import { FairScheduler } from './fair-scheduler.js';
import { checkOptions, type FairOptions } from './options.js';

export type { FairOptions, PoolOptions, SchedulingMode } from './options.js';
export { fairShares, type Claim } from './shares.js';

/**
 * A fair scheduler. With no options each user gets an equal share, and nothing is preempted.
 * @throws `INVALID_ARGUMENT`
 */
export function fair(options: FairOptions = {}): Scheduler {
  checkOptions(options);
  return new FairScheduler(options);
}

/** The factory, for whoever loads this adapter by its module's name. */
export default fair;
