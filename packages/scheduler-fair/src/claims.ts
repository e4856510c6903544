import type { Candidate, JobView, Priority, TaskType } from '@howdah/contracts';
import { byPriority } from './admission.js';
import type { Allocations, Pool } from './allocations.js';
import type { FairOptions } from './options.js';
import { byNeed, sum, type Holder } from './shares.js';

const PRIORITY_WEIGHTS: Readonly<Record<Priority, number>> = {
  VERY_HIGH: 4,
  HIGH: 2,
  NORMAL: 1,
  LOW: 0.5,
  VERY_LOW: 0.25,
};

/** A job's claim on one type of slot, during one heartbeat. */
export class JobClaim implements Holder {
  readonly minShare = 0;
  readonly slotsEach: number;
  readonly demand: number;
  readonly weight: number;
  held: number;
  private candidates?: Iterator<Candidate, undefined>;
  private best?: Candidate;

  constructor(
    readonly job: JobView,
    private readonly type: TaskType,
    nowMs: number,
    { sizeBasedWeight, newJobBoost: boost }: FairOptions,
  ) {
    const { running, runnable, slotsEach } = job.tasks[type];
    this.slotsEach = slotsEach;
    this.held = running * slotsEach;
    this.demand = (running + runnable) * slotsEach;
    this.weight = PRIORITY_WEIGHTS[job.priority];
    if (sizeBasedWeight) this.weight *= Math.log2(1 + this.demand);
    if (boost && nowMs - job.submittedMs < boost.durationMs) this.weight *= boost.factor;
  }

  /** Its best task for the asking tracker that has not been taken. */
  peek(): Candidate | undefined {
    this.candidates ??= this.job.candidates(this.type)[Symbol.iterator]();
    return (this.best ??= this.candidates.next().value);
  }

  /** Counts that task as launched. */
  take(): void {
    this.best = undefined;
    this.held += this.slotsEach;
  }
}

/** A pool's claim on one type of slot, during one heartbeat. */
export class PoolClaim implements Holder {
  readonly weight: number;
  readonly minShare: number;
  readonly maxSlots: number;
  readonly demand: number;
  held: number;

  constructor(
    readonly pool: Pool,
    type: TaskType,
    readonly jobs: readonly JobClaim[],
  ) {
    this.weight = pool.weight;
    this.minShare = pool.minSlots[type];
    this.maxSlots = pool.maxSlots[type];
    this.demand = Math.min(this.maxSlots, sum(jobs.map(({ demand }) => demand)));
    this.held = sum(jobs.map(({ held }) => held));
  }

  /** The fewest slots that one of its waiting tasks takes, or 1 if none waits. */
  get smallestTaskSlots(): number {
    const waiting = this.jobs.filter(({ demand, held }) => demand > held);
    return waiting.length > 0 ? Math.min(...waiting.map(({ slotsEach }) => slotsEach)) : 1;
  }

  /** Its jobs, in the order in which they get slots. The older wins a tie. */
  jobsInOrder(): JobClaim[] {
    return this.jobs.toSorted(
      this.pool.mode === 'fifo' ? (a, b) => byPriority(a.job, b.job) : byNeed,
    );
  }
}

/** Groups the jobs that want slots by pool. */
export function byPool(
  jobs: readonly JobClaim[],
  type: TaskType,
  allocations: Allocations,
): PoolClaim[] {
  const groups = new Map<string, { pool: Pool; members: JobClaim[] }>();
  for (const claim of jobs.filter(({ demand }) => demand > 0)) {
    const pool = allocations.poolOf(claim.job);
    const group = groups.get(pool.name) ?? { pool, members: [] };
    group.members.push(claim);
    groups.set(pool.name, group);
  }
  return [...groups.values()].map(({ pool, members }) => new PoolClaim(pool, type, members));
}
