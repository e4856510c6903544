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
import { configuredOptions, settings } from './settings.js';

export type { FairOptions, PoolOptions, SchedulingMode } from './options.js';
export { fairShares, type Claim } from './shares.js';

/**
 * Makes a fair scheduler. With no options each user gets an equal share, and nothing is preempted.
 *
 * ```text
 * 12 slots --> pool labs, weight 2: 8 slots --> job 1: 4 slots, job 2: 4 slots
 *          \-> pool ann,  weight 1: 4 slots --> job 3: 4 slots
 * ```
 *
 * @example
 * ```ts
 * const cluster = await createCluster({ scheduler: fair({ pools: { labs: { weight: 2 } } }) });
 * ```
 *
 * @throws `INVALID_ARGUMENT`
 * @see [Schedulers](manual:schedulers#fair)
 * @see [FAIR-1 and the clauses after it](manual:spec/scheduler#fair-1)
 */
export function fair(options: FairOptions = {}): Scheduler {
  checkOptions(options);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return new FairScheduler({ ...configuredOptions(options), ...Object.fromEntries(given) });
}
fair.settings = settings;

/** The factory that is used when this adapter is loaded by its module's name. */
export default fair;
