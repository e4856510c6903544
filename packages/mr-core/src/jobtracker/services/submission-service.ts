import { implement, type Service } from '@howdah/rpc';
import { JobSubmissionProtocol } from '../../protocols.js';
import { BATCH_SHARE, pollForBatch } from './long-poll.js';
import type { RequestGuard } from './request-guard.js';

/** What the JobTracker serves to a client that runs a job. */
export function submissionService(guard: RequestGuard): Service {
  const { context, lifecycle } = guard;
  return implement(JobSubmissionProtocol, {
    async getNewJobId(_request, { user }) {
      const job = await guard.afterRecovery(() => lifecycle.newJobId());
      return { job, stagingDir: context.stagingDir(user, job) };
    },
    submitJob: ({ job, logins }, { user }) =>
      guard.afterRecovery(() => lifecycle.submit(job, user, logins)),
    async getJobStatus({ job: id, afterVersion }, { user, signal }) {
      const job = await guard.afterRecovery(() => context.dispatcher.jobs.get(id));
      if (!job) return guard.statusFor(user, id);
      const batchEnd = afterVersion + BATCH_SHARE * (job.submission.maps + job.submission.reduces);
      const news = {
        hasAny: () => job.version > afterVersion,
        hasEnough: () => afterVersion < 0 || !job.isRunnable || job.version >= batchEnd,
      };
      await pollForBatch(context.clock, job.changed, news, signal);
      return guard.visibleTo(user, job.status());
    },
    async killJob({ job: id }, { user }) {
      const job = await guard.jobToAdminister(user, id);
      job?.decide({ state: 'KILLED', reason: `${user} stopped it.` });
    },
  });
}
