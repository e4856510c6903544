import { hasCode, HowdahError, type JobId } from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import { LONG_POLL_MS, type JobStatus } from '../../protocols.js';
import type { JobTrackerContext } from '../context.js';
import type { JobLifecycle } from '../job-lifecycle.js';
import type { JobInProgress } from '../job/job-in-progress.js';

/** What every call about a job goes through: the wait for HDFS, and the check of who is asking. */
export class Reception {
  constructor(
    /** The JobTracker's parts. */
    readonly context: JobTrackerContext,
    /** Its jobs. */
    readonly lifecycle: JobLifecycle,
  ) {}

  /**
   * Does `work` once recovery is over.
   * @throws `NOT_READY`, with the reason, rather than keep the caller waiting. The work goes on.
   */
  async promptly<T>(work: () => T | Promise<T>): Promise<T> {
    const { clock, patience } = this.context;
    try {
      return await withDeadline(clock, LONG_POLL_MS, 'HDFS', this.lifecycle.recovered.then(work));
    } catch (error) {
      patience.checkRunning();
      if (!hasCode(error, 'DEADLINE_EXCEEDED')) throw error;
      throw new HowdahError(
        'NOT_READY',
        `The JobTracker is not ready. ${patience.trouble ?? 'It is waiting for HDFS.'}`,
      );
    }
  }

  /** A job's status. Diagnostics quote its records, so they are left out for strangers. */
  async statusFor(user: string, id: JobId): Promise<JobStatus> {
    return this.shownTo(user, await this.promptly(() => this.lifecycle.status(id)));
  }

  /** As much of `status` as `user` may see. */
  shownTo(user: string, status: JobStatus): JobStatus {
    if (this.context.queues.mayAdminister(user, status)) return status;
    return { ...status, failures: [], diagnostics: undefined };
  }

  /**
   * Demands that `user` may administer a job, and returns it unless it has ended.
   * @throws `NOT_FOUND`, `PERMISSION_DENIED`
   */
  async administer(user: string, id: JobId): Promise<JobInProgress | undefined> {
    const { queues, dispatcher } = this.context;
    const status = await this.statusFor(user, id);
    if (queues.mayAdminister(user, status)) return dispatcher.jobs.get(id);
    const problem = `${id} belongs to ${status.user}, and ${user} does not administer the queue ${status.queue}.`;
    throw new HowdahError('PERMISSION_DENIED', problem);
  }
}
