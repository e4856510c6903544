import { hasCode, HowdahError, type JobId } from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import { LONG_POLL_MS, type JobStatus } from '../../protocols.js';
import type { JobTrackerContext } from '../context.js';
import type { JobLifecycle } from '../job-lifecycle.js';
import type { JobInProgress } from '../job/job-in-progress.js';

/** The checks before each request about a job: that recovery is over, and that the user has permission. */
export class RequestGuard {
  constructor(
    readonly context: JobTrackerContext,
    readonly lifecycle: JobLifecycle,
  ) {}

  /**
   * Does `work` once recovery is over.
   * @throws `NOT_READY`, with the reason, if that takes longer than a long poll. The work continues.
   */
  async afterRecovery<T>(work: () => T | Promise<T>): Promise<T> {
    const { clock, retrier } = this.context;
    try {
      return await withDeadline(clock, LONG_POLL_MS, 'HDFS', this.lifecycle.recovered.then(work));
    } catch (error) {
      retrier.checkRunning();
      if (!hasCode(error, 'DEADLINE_EXCEEDED')) throw error;
      throw new HowdahError(
        'NOT_READY',
        `The JobTracker is not ready. ${retrier.currentProblem ?? 'It is waiting for HDFS.'}`,
      );
    }
  }

  /** A job's status. Diagnostics quote its records, so they are left out for other users. */
  async statusFor(user: string, id: JobId): Promise<JobStatus> {
    return this.visibleTo(user, await this.afterRecovery(() => this.lifecycle.status(id)));
  }

  /** As much of `status` as `user` may see. */
  visibleTo(user: string, status: JobStatus): JobStatus {
    if (this.context.queues.mayAdminister(user, status)) return status;
    return { ...status, failures: [], diagnostics: undefined };
  }

  /**
   * Checks that `user` may administer a job, and returns it unless it has ended.
   * @throws `NOT_FOUND`, `PERMISSION_DENIED`
   */
  async jobToAdminister(user: string, id: JobId): Promise<JobInProgress | undefined> {
    const { queues, dispatcher } = this.context;
    const status = await this.statusFor(user, id);
    if (queues.mayAdminister(user, status)) return dispatcher.jobs.get(id);
    const problem = `${id} belongs to ${status.user}, and ${user} does not administer the queue ${status.queue}.`;
    throw new HowdahError('PERMISSION_DENIED', problem);
  }
}
