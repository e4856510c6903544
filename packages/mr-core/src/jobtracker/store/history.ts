import {
  baseName,
  childPath,
  hasCode,
  HowdahError,
  messageOf,
  statusIfExists,
  type FileSystem,
  type JobId,
} from '@howdah/contracts';
import { concurrently } from '@howdah/flow';
import type { AttemptRecord, UnreadableJob } from '../../admin-protocol.js';
import { isDaemonUnavailable } from '../../transient-errors.js';
import type { JobStatus } from '../../protocols.js';
import { listIfExists, moveOnce, readRecord, writeRecord } from './files.js';
import type { JobOutcomeRecord } from './system-folder.js';

const OUTCOME = '.outcome';
const ATTEMPTS = '.attempts';

/**
 * The last jobs that have ended. Each has a `<job>.outcome`, which is there before its client is told
 * of the end, and a `<job>.attempts`, which is written afterwards.
 */
export class JobHistory {
  /** Oldest first. The status of a job from before a restart is read when it is first needed. */
  private readonly jobs = new Map<JobId, JobStatus | undefined>();
  private readonly unwritten = new Map<JobId, readonly AttemptRecord[]>();

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly folder: string,
    private readonly maxJobs: number,
  ) {}

  /** Lists the jobs that ended before the JobTracker started. */
  async load(): Promise<void> {
    const entries = await listIfExists(this.fileSystem, this.folder);
    for (const { path } of entries.sort((a, b) => a.modifiedMs - b.modifiedMs)) {
      if (path.endsWith(OUTCOME))
        this.jobs.set(baseName(path).slice(0, -OUTCOME.length), undefined);
    }
  }

  has(job: JobId): boolean {
    return this.jobs.has(job);
  }

  /**
   * The last status of `job`.
   * @throws `CORRUPT_DATA` if its record is damaged.
   */
  async status(job: JobId): Promise<JobStatus | undefined> {
    if (!this.has(job) || this.jobs.get(job)) return this.jobs.get(job);
    const status = await this.readStatus(job);
    if (!status) this.jobs.delete(job);
    else if (this.has(job)) this.jobs.set(job, status);
    return status;
  }

  /** The last status of every job. A record that cannot be read does not keep the others from being listed. */
  async statuses(): Promise<{ statuses: JobStatus[]; unreadable: UnreadableJob[] }> {
    const unreadable: UnreadableJob[] = [];
    const statuses = await concurrently([...this.jobs.keys()], (job) =>
      this.status(job).catch((error: unknown) => {
        if (isDaemonUnavailable(error)) throw error;
        unreadable.push({ job, problem: messageOf(error) });
        return undefined;
      }),
    );
    return { statuses: statuses.filter((status) => status !== undefined), unreadable };
  }

  /** The attempts of `job`. There are none if the JobTracker died just as the job ended. */
  async attempts(job: JobId): Promise<readonly AttemptRecord[]> {
    return (
      this.unwritten.get(job) ??
      (await readRecord<AttemptRecord[]>(this.fileSystem, this.pathOf(job, ATTEMPTS))) ??
      []
    );
  }

  /** Moves a job's recorded outcome here. From then on, no restart resumes the job. */
  async archive(job: JobId, outcomePath: string): Promise<void> {
    await this.fileSystem.mkdirs(this.folder);
    await moveOnce(this.fileSystem, outcomePath, this.pathOf(job, OUTCOME));
  }

  /** Adds a job that has ended. Its attempts stay in memory until {@link writeAttempts}. */
  remember(status: JobStatus, attempts: readonly AttemptRecord[]): void {
    this.jobs.set(status.job, status);
    this.unwritten.set(status.job, attempts);
  }

  /** Writes the attempts of a job that was remembered, and drops them from memory even if that fails. */
  async writeAttempts(job: JobId, attempts: readonly AttemptRecord[]): Promise<void> {
    await writeRecord(this.fileSystem, this.pathOf(job, ATTEMPTS), attempts).finally(() =>
      this.unwritten.delete(job),
    );
  }

  /** Removes the oldest jobs, until no more are left than it may keep. */
  async trim(): Promise<void> {
    for (const job of this.jobs.keys()) {
      if (this.jobs.size <= this.maxJobs) return;
      for (const suffix of [ATTEMPTS, OUTCOME])
        await this.fileSystem.delete(this.pathOf(job, suffix));
      this.jobs.delete(job);
    }
  }

  /** Returns `undefined` if somebody has removed the record. */
  private async readStatus(job: JobId): Promise<JobStatus | undefined> {
    const path = this.pathOf(job, OUTCOME);
    const damaged = (cause?: unknown): HowdahError => {
      const remedy = `To forget the job, run \`howdah fs -rm ${path}\`.`;
      return new HowdahError('CORRUPT_DATA', `The history of ${job} is damaged. ${remedy}`, {
        cause,
      });
    };
    const record = await readRecord<Partial<JobOutcomeRecord> | null>(this.fileSystem, path).catch(
      (error: unknown) => Promise.reject(hasCode(error, 'CORRUPT_DATA') ? damaged(error) : error),
    );
    if (record?.status?.job === job) return record.status;
    if (await statusIfExists(this.fileSystem, path)) throw damaged();
    return undefined;
  }

  private pathOf(job: JobId, suffix: string): string {
    return childPath(this.folder, job + suffix);
  }
}
