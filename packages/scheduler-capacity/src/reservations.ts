import type { JobId } from '@howdah/contracts';

/** The trackers whose slots of one type are kept free for a task that takes several. */
export class Reservations {
  private readonly byHost = new Map<string, { job: JobId; madeMs: number }>();

  constructor(private readonly expiryMs: number) {}

  /** Reserves a tracker until its next heartbeat, which may renew that. */
  make(host: string, job: JobId, nowMs: number): void {
    this.byHost.set(host, { job, madeMs: nowMs });
  }

  /** Ends a tracker's reservation, and returns the job that had it. */
  release(host: string): JobId | undefined {
    const job = this.byHost.get(host)?.job;
    this.byHost.delete(host);
    return job;
  }

  /** How many each job has. A scheduler is not told that a tracker is lost, so old ones expire. */
  count(nowMs: number): Map<JobId, number> {
    const counts = new Map<JobId, number>();
    for (const [host, { job, madeMs }] of this.byHost) {
      if (nowMs - madeMs > this.expiryMs) this.byHost.delete(host);
      else counts.set(job, (counts.get(job) ?? 0) + 1);
    }
    return counts;
  }
}
