import type { Candidate, JobId, JobView, SchedulerView } from '@howdah/contracts';

/**
 * Makes a job wait before it runs an off-switch map, until nearer trackers have had time to ask for
 * work.
 */
export class LocalityWait {
  private readonly sinceMs = new Map<JobId, number>();

  constructor(private readonly waitMs: number) {}

  /** Whether a job should skip this task for now. The first time that it does, its wait begins. */
  shouldWait(job: JobView, candidate: Candidate, { nowMs, trackerCount }: SchedulerView): boolean {
    const { total, finished, slotsEach } = job.tasks.map;
    // A retry or a speculative attempt is late already, and there is rarely room for a large task.
    const isUrgent = candidate.isRetry || candidate.isSpeculative || slotsEach > 1;
    if (candidate.locality !== 'off-switch' || isUrgent) return false;
    const sinceMs = this.sinceMs.get(job.id) ?? nowMs;
    this.sinceMs.set(job.id, sinceMs);
    const dueMs = this.waitMs * Math.min(1, (total - finished) / trackerCount);
    return nowMs - sinceMs < dueMs;
  }

  /** A local launch shows that waiting helps, so the job's next wait starts from zero. */
  noteLaunch(job: JobView, { locality }: Candidate): void {
    if (locality === 'node-local' || locality === 'rack-local') this.sinceMs.delete(job.id);
  }

  /** Forgets the jobs that have ended. */
  keepOnly(jobs: readonly JobView[]): void {
    const running = new Set(jobs.map(({ id }) => id));
    for (const id of this.sinceMs.keys()) if (!running.has(id)) this.sinceMs.delete(id);
  }
}
