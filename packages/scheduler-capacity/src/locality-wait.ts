import type { Candidate, JobId, JobView, SchedulerView } from '@howdah/contracts';

/** Holds a job back from off-switch maps for about as long as nearer trackers take to ask. */
export class LocalityWait {
  private sinceMs = new Map<JobId, number>();

  constructor(private readonly waitMs: number) {}

  /** Whether a job should pass up this task. The first time that it does, its wait begins. */
  passesUp(job: JobView, candidate: Candidate, { nowMs, trackerCount }: SchedulerView): boolean {
    const { total, finished, slotsEach } = job.tasks.map;
    // A retry or a race is late already, and room for a large task is too rare to pass up.
    const isUrgent = candidate.isRetry || candidate.isSpeculative || slotsEach > 1;
    if (candidate.locality !== 'off-switch' || isUrgent) return false;
    if (!this.sinceMs.has(job.id)) this.sinceMs.set(job.id, nowMs);
    const dueMs = this.waitMs * Math.min(1, (total - finished) / trackerCount);
    return nowMs - this.sinceMs.get(job.id)! < dueMs;
  }

  /** A near slot shows that waiting pays, so the job will wait afresh. */
  noteLaunch(job: JobView, { locality }: Candidate): void {
    if (locality === 'node-local' || locality === 'rack-local') this.sinceMs.delete(job.id);
  }

  /** Forgets the jobs that have ended. */
  keepOnly(jobs: readonly JobView[]): void {
    const waiting = jobs.filter(({ id }) => this.sinceMs.has(id));
    this.sinceMs = new Map(waiting.map(({ id }) => [id, this.sinceMs.get(id)!]));
  }
}
