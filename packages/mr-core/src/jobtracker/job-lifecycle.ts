import {
  HowdahError,
  messageOf,
  type Clock,
  type JobId,
  type QualifiedPath,
  type Reporter,
  type Scheduler,
} from '@howdah/contracts';
import { OutputCommitter } from '../committer.js';
import { readJobFile } from '../job-files.js';
import { fileSystemOf, type Access, type Connect } from '../paths.js';
import type { JobStatus } from '../protocols.js';
import type { Dispatcher } from './dispatcher.js';
import { JobInProgress, type Outcome } from './job-in-progress.js';
import { profileOf } from './scheduler-view.js';

/** How many ended jobs are remembered. */
const MAX_RETIRED_JOBS = 1000;

/** What the {@link JobLifecycle} works with. */
export interface LifecycleParts {
  /** Runs the tasks. */
  readonly dispatcher: Dispatcher;
  /** May refuse a job. */
  readonly scheduler: Scheduler;
  /** Reaches the files, as each job's user. */
  readonly connect: Connect;
  /** The time. */
  readonly clock: Clock;
  /** The event stream. */
  readonly report: Reporter;
}

/** The I/O at each end of a job: reading its files and making its output folder, then the commit. */
export class JobLifecycle {
  /** The last status of each job that has ended, oldest first. */
  readonly retired = new Map<JobId, JobStatus>();
  private readonly endings = new Set<Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(private readonly parts: LifecycleParts) {}

  /** Admits a job whose files are staged in `jobDir`. It runs on after this has resolved. */
  async submit(id: JobId, user: string, jobDir: QualifiedPath): Promise<void> {
    const { dispatcher, scheduler, connect, clock, report } = this.parts;
    const access = connect(user, {});
    try {
      const staging = fileSystemOf(access, jobDir);
      const [description, splits] = await Promise.all([
        readJobFile(staging, jobDir.path, 'job.json'),
        readJobFile(staging, jobDir.path, 'job.split'),
      ]);
      const { name, maps, reduces, output } = description;
      if (maps === 0 || maps !== splits.length) {
        throw new HowdahError(
          'INVALID_JOB',
          `The job has ${maps} maps and ${splits.length} splits.`,
        );
      }
      const job = new JobInProgress(
        { ...description, id, user, jobDir, submittedMs: clock.now() },
        splits,
        report,
      );
      scheduler.checkJobSubmission?.(profileOf(job));
      const committer = new OutputCommitter(fileSystemOf(access, output), output.path);
      await committer.setupJob();

      report({ type: 'job.submitted', job: id, name, user, maps, reduces });
      dispatcher.jobs.set(id, job);
      job.enter('RUNNING', 'its output folder is ready');
      dispatcher.trackers.ringAll();
      const ending = this.seeThrough(job, committer, access).finally(() =>
        this.endings.delete(ending),
      );
      this.endings.add(ending);
    } catch (error) {
      access.close();
      throw error;
    }
  }

  /** Kills every job, and removes its output. The TaskTrackers must have stopped. */
  async stop(): Promise<void> {
    const { dispatcher } = this.parts;
    for (const job of dispatcher.jobs.values()) {
      dispatcher.decide(job, { state: 'KILLED', reason: 'the JobTracker was stopped.' });
    }
    this.stopping.abort();
    await Promise.all(this.endings);
  }

  private async seeThrough(
    job: JobInProgress,
    committer: OutputCommitter,
    access: Access,
  ): Promise<void> {
    const { dispatcher } = this.parts;
    const { id, jobDir } = job.submission;
    // An attempt that is still running could write after the clean-up.
    await job.changed.until(() => job.isQuiet, this.stopping.signal).catch(() => undefined);
    const { state, reason } = await conclude(job, job.outcome!, committer);
    // Files left in the staging area harm no result.
    await fileSystemOf(access, jobDir)
      .delete(jobDir.path, { recursive: true })
      .catch(() => undefined);
    access.close();

    job.enter(state, reason);
    this.retired.set(id, job.status());
    if (this.retired.size > MAX_RETIRED_JOBS)
      this.retired.delete(this.retired.keys().next().value!);
    dispatcher.jobs.delete(id);
    dispatcher.trackers.ringAll();
  }
}

/** Publishes a job's output, or removes it. */
async function conclude(
  job: JobInProgress,
  outcome: Outcome,
  committer: OutputCommitter,
): Promise<Outcome> {
  try {
    if (outcome.state === 'SUCCEEDED') await committer.commitJob(job.committedTasks());
    else await committer.abortJob();
    return outcome;
  } catch (error) {
    if (outcome.state !== 'SUCCEEDED') {
      return {
        ...outcome,
        reason: `${outcome.reason}\nIts output was not removed: ${messageOf(error)}`,
      };
    }
    const reason = `its output could not be committed. ${messageOf(error)}`;
    return conclude(job, { state: 'FAILED', reason }, committer);
  }
}
