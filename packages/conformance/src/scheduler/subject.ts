import type { Scheduler, SchedulerFactory } from '@howdah/contracts';
import { clausesOn } from '../clause.js';
import { ModelJobTracker, type ClusterSize } from './model/job-tracker.js';

/** Declares a clause of a scheduler's spec. */
export const clause = clausesOn<SchedulerSubject>();

/** Makes fresh schedulers. Only the profiles give the factory `options`. */
export interface SchedulerSubject {
  /** A scheduler on its own. */
  create(options?: object): Promise<Scheduler>;
  /** An idle model cluster under a new scheduler. */
  start(cluster: ClusterSize, options?: object): Promise<ModelJobTracker>;
}

/** Makes a {@link SchedulerSubject}. */
export async function openScheduler(factory: SchedulerFactory): Promise<SchedulerSubject> {
  const withOptions: (options: object) => ReturnType<SchedulerFactory> = factory;
  const create = async (options?: object): Promise<Scheduler> =>
    options ? withOptions(options) : factory();
  return {
    create,
    start: async (cluster, options) => new ModelJobTracker(await create(options), cluster),
  };
}
