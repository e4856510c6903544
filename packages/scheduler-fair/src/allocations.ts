import type { JobProfile, TaskType } from '@howdah/contracts';
import type { FairOptions, PoolOptions, SchedulingMode } from './options.js';

/** The key by which a job chooses its pool. */
export const POOL_KEY = 'mapred.fairscheduler.pool';

/** A pool's settings, with the defaults filled in. */
export interface Pool {
  readonly name: string;
  readonly weight: number;
  readonly minSlots: Readonly<Record<TaskType, number>>;
  readonly maxSlots: Readonly<Record<TaskType, number>>;
  readonly maxRunningJobs: number;
  readonly mode: SchedulingMode;
  readonly minShareTimeoutMs: number;
}

/** Which pool each job is in, and what each pool and user may have. Hadoop's `PoolManager`. */
export class Allocations {
  private readonly pools: ReadonlyMap<string, PoolOptions>;
  private readonly users: ReadonlyMap<string, Pick<PoolOptions, 'maxRunningJobs'>>;

  constructor(private readonly options: FairOptions) {
    this.pools = new Map(Object.entries(options.pools ?? {}));
    this.users = new Map(Object.entries(options.users ?? {}));
  }

  /** The pools that may be used even when undeclared ones may not. */
  get declared(): string[] {
    return [...new Set(['default', ...this.pools.keys()])];
  }

  /** The pool that a job is in. */
  poolOf(job: JobProfile): Pool {
    const { options } = this;
    const name = job.conf[POOL_KEY]?.trim() || this.propertyOf(job)?.trim() || 'default';
    const own = this.pools.get(name) ?? {};
    return {
      name,
      weight: own.weight ?? 1,
      minSlots: { map: own.minMaps ?? 0, reduce: own.minReduces ?? 0 },
      maxSlots: { map: own.maxMaps ?? Infinity, reduce: own.maxReduces ?? Infinity },
      maxRunningJobs: own.maxRunningJobs ?? options.poolMaxJobsDefault ?? Infinity,
      mode: own.schedulingMode ?? options.defaultPoolSchedulingMode ?? 'fair',
      minShareTimeoutMs:
        own.minSharePreemptionTimeoutMs ?? options.defaultMinSharePreemptionTimeoutMs ?? Infinity,
    };
  }

  /** How many jobs a user may run at once. */
  maxJobsOf(user: string): number {
    return this.users.get(user)?.maxRunningJobs ?? this.options.userMaxJobsDefault ?? Infinity;
  }

  private propertyOf({ user, queue, conf }: JobProfile): string | undefined {
    const { poolNameProperty: key = 'user.name' } = this.options;
    // The JobTracker knows these two, whatever the job's configuration says or leaves out.
    if (key === 'user.name') return user;
    return key === 'mapred.job.queue.name' || key === 'mapreduce.job.queuename' ? queue : conf[key];
  }
}
