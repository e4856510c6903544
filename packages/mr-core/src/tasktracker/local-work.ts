import { messageOf, type AttemptId, type JobId, type LocalJob } from '@howdah/contracts';
import { locateCache, readJobFile } from '../job-files.js';
import { fileSystemOf, type Access } from '../access.js';
import {
  hasEnded,
  type AttemptReport,
  type Heartbeat,
  type LaunchAction,
  type TrackerAction,
} from '../protocols.js';
import { LocalAttempt, type AttemptHost } from './local-attempt.js';

/** The jobs and attempts on one TaskTracker, and what the JobTracker's actions do to them. */
export class LocalWork {
  private readonly attempts = new Map<AttemptId, LocalAttempt>();
  private readonly jobs = new Map<JobId, { readonly user: string; files?: Promise<LocalJob> }>();
  private readonly releases = new Set<Promise<void>>();

  constructor(
    private readonly host: AttemptHost,
    private readonly access: Access,
  ) {}

  /** What a heartbeat says of them. */
  summary(): Pick<Heartbeat, 'attempts' | 'fetchFailures' | 'jobs'> {
    const attempts = [...this.attempts.values()];
    return {
      attempts: attempts.map(({ status }) => status),
      fetchFailures: attempts.flatMap((attempt) => attempt.takeFetchFailures()),
      jobs: [...this.jobs.keys()],
    };
  }

  /** The attempts that hold slots. */
  running(): LocalAttempt[] {
    return [...this.attempts.values()].filter(({ status }) => !hasEnded(status));
  }

  /** Forgets the attempts whose end the JobTracker has now acknowledged. */
  acknowledge(reports: readonly AttemptReport[]): void {
    for (const report of reports) if (hasEnded(report)) this.attempts.delete(report.attempt);
  }

  /** The user who submitted `job`, if the job has run here. */
  userOf(job: JobId): string | undefined {
    return this.jobs.get(job)?.user;
  }

  /** Starts an action of the JobTracker's. It does not wait, so that no heartbeat is delayed. */
  perform(action: TrackerAction): void {
    switch (action.kind) {
      case 'LAUNCH_TASK':
        this.attempts.set(
          action.task.attempt,
          new LocalAttempt(action, this.localize(action), this.host),
        );
        break;
      case 'COMMIT_TASK':
        this.attempts.get(action.attempt)?.allowCommit();
        break;
      case 'KILL_TASK':
        this.attempts.get(action.attempt)?.kill();
        break;
      case 'KILL_JOB':
        this.release(action.job);
        break;
    }
  }

  /** Kills every attempt, and removes all that is kept for any job. */
  async clear(): Promise<void> {
    for (const job of this.jobs.keys()) this.release(job);
    await Promise.all(this.releases);
    this.attempts.clear();
  }

  /** Copies a job's files from HDFS, once for all its attempts here. */
  private localize({ task, user, logins, jobDir }: LaunchAction): Promise<LocalJob> {
    const job = this.jobs.get(task.job) ?? { user };
    this.jobs.set(task.job, job);
    const read = async (): Promise<LocalJob> => {
      const fileSystem = fileSystemOf(this.access, jobDir);
      const [{ conf, output, maps, reduces, cache }, bundle] = await Promise.all([
        readJobFile(fileSystem, jobDir.path, 'job.json'),
        readJobFile(fileSystem, jobDir.path, 'job.bundle'),
      ]);
      return {
        id: task.job,
        user,
        logins,
        conf,
        bundle,
        output,
        maps,
        reduces,
        cache: locateCache(cache, jobDir),
      };
    };
    return (job.files ??= read().catch((error: unknown) => {
      job.files = undefined;
      throw error;
    }));
  }

  private release(job: JobId): void {
    const attempts = [...this.attempts.values()].filter(({ spec }) => spec.job === job);
    for (const attempt of attempts) attempt.kill();
    this.jobs.delete(job);
    const releasing = Promise.all(attempts.map(({ ended }) => ended))
      .then(() => this.host.launcher.releaseJob(job))
      .catch((error: unknown) => {
        const reason = `Could not remove the files of ${job}. ${messageOf(error)}`;
        this.host.report({ type: 'tasktracker.trouble', reason });
      })
      .finally(() => this.releases.delete(releasing));
    this.releases.add(releasing);
  }
}
