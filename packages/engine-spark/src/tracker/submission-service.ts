import { childPath, jobId, required, type JobId, type QualifiedPath } from '@howdah/contracts';
import { JobSubmissionProtocol } from '@howdah/mr-core/engine';
import { implement, type Service } from '@howdah/rpc';
import { systemClock } from '@howdah/system';
import { SparkJob, type JobHost } from './spark-job.js';

/** The JobTracker's submission protocol, for a `JobClient` to call. It hands each job to Spark. */
export function submissionService(host: JobHost, staging: QualifiedPath): Service {
  const startedMs = systemClock.now();
  const jobs = new Map<JobId, SparkJob>();
  const folderOf = (job: JobId): QualifiedPath => ({
    ...staging,
    path: childPath(staging.path, job),
  });
  let sequence = 0;

  return implement(JobSubmissionProtocol, {
    getNewJobId() {
      const job = jobId(startedMs, ++sequence);
      return { job, stagingDir: folderOf(job) };
    },
    async submitJob({ job, logins }) {
      if (!jobs.has(job)) jobs.set(job, await SparkJob.start(host, job, folderOf(job), logins));
    },
    async getJobStatus({ job, afterVersion }, { signal }) {
      const status = await required(jobs.get(job), 'a submitted job').statusAfter(
        afterVersion,
        signal,
      );
      if (status.state !== 'RUNNING') jobs.delete(job);
      return status;
    },
    killJob: ({ job }) => jobs.get(job)?.kill(),
  });
}
