import { implement, type Service } from '@howdah/rpc';
import { JobSubmissionProtocol } from '../../protocols.js';
import { longPoll } from './long-poll.js';
import type { Reception } from './reception.js';

/** What the JobTracker serves to a client that runs a job. */
export function submissionService(reception: Reception): Service {
  const { context, lifecycle } = reception;
  return implement(JobSubmissionProtocol, {
    async getNewJobId(_request, { user }) {
      const job = await reception.promptly(() => lifecycle.newJobId());
      return { job, stagingDir: context.stagingDir(user, job) };
    },
    submitJob: ({ job, logins }, { user }) =>
      reception.promptly(() => lifecycle.submit(job, user, logins)),
    async getJobStatus({ job: id, afterVersion }, { user, signal }) {
      const job = await reception.promptly(() => context.dispatcher.jobs.get(id));
      if (!job) return reception.statusFor(user, id);
      await longPoll(context.clock, job.changed, () => job.version > afterVersion, signal);
      return reception.shownTo(user, job.status());
    },
    async killJob({ job: id }, { user }) {
      const job = await reception.administer(user, id);
      job?.decide({ state: 'KILLED', reason: `${user} stopped it.` });
    },
  });
}
