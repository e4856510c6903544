import { HowdahError, PRIORITIES, type JobId, type JobProfile } from '@howdah/contracts';
import { POOL_KEY, type Allocations } from './allocations.js';

/**
 * FIFO's order. Sorts are stable and jobs come in the order of submission, so the older wins a tie.
 */
export function byPriority(a: JobProfile, b: JobProfile): number {
  return PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority);
}

/** Keeps each pool and each user within its limit on running jobs. */
export class Admission {
  private admitted = new Set<JobId>();

  constructor(
    private readonly allocations: Allocations,
    private readonly allowsUndeclaredPools: boolean,
  ) {}

  /**
   * The jobs that may have tasks. An admitted job stays admitted, since its reduces may hold slots.
   */
  admit<Job extends JobProfile>(jobs: readonly Job[]): Job[] {
    const [ofPool, ofUser] = [new Map<string, number>(), new Map<string, number>()];
    const before = this.admitted;
    const waiting = jobs.filter(({ id }) => !before.has(id)).sort(byPriority);
    this.admitted = new Set();
    for (const job of [...jobs.filter(({ id }) => before.has(id)), ...waiting]) {
      const pool = this.allocations.poolOf(job);
      const [poolJobs, userJobs] = [ofPool.get(pool.name) ?? 0, ofUser.get(job.user) ?? 0];
      if (poolJobs >= pool.maxRunningJobs || userJobs >= this.allocations.maxJobsOf(job.user))
        continue;
      ofPool.set(pool.name, poolJobs + 1);
      ofUser.set(job.user, userJobs + 1);
      this.admitted.add(job.id);
    }
    return jobs.filter(({ id }) => this.admitted.has(id));
  }

  /** Whether a job was admitted at the last heartbeat. */
  has(job: JobId): boolean {
    return this.admitted.has(job);
  }

  /**
   * Refuses a job that could never run.
   * @throws `INVALID_JOB`
   */
  check(job: JobProfile): void {
    const refuse = (problem: string): never => {
      throw new HowdahError('INVALID_JOB', problem);
    };
    const { declared } = this.allocations;
    const { name, maxRunningJobs, maxSlots } = this.allocations.poolOf(job);
    if (!this.allowsUndeclaredPools && !declared.includes(name)) {
      refuse(`There is no pool "${name}". Set ${POOL_KEY} to one of: ${declared.join(', ')}.`);
    }
    if (this.allocations.maxJobsOf(job.user) === 0) {
      refuse(`${job.user} may run no jobs. Ask the cluster's owner to raise their maxRunningJobs.`);
    }
    const remedy = `Set ${POOL_KEY} to another pool.`;
    if (maxRunningJobs === 0) refuse(`The pool ${name} may run no jobs. ${remedy}`);
    for (const type of ['map', 'reduce'] as const) {
      const { total, slotsEach } = job.tasks[type];
      if (total === 0 || slotsEach <= maxSlots[type]) continue;
      const limit = `The pool ${name} may hold ${maxSlots[type]} ${type} slots`;
      refuse(`${limit}, and each ${type} of this job takes ${slotsEach}. ${remedy}`);
    }
  }
}
