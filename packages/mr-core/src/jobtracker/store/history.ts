import { baseName, childPath, type FileSystem, type JobId } from '@howdah/contracts';
import type { AttemptRecord } from '../../admin-protocol.js';
import { concurrently } from '../../concurrently.js';
import type { JobStatus } from '../../protocols.js';
import { listIfExists, moveOnce, readRecord, writeRecord } from './files.js';
import type { Conclusion } from './system-folder.js';

const OUTCOME = '.outcome';
const ATTEMPTS = '.attempts';

/**
 * The last jobs that have ended. Each has a `<job>.outcome`, which is there before its client hears
 * of the end, and a `<job>.attempts`, which is written afterwards.
 */
export class JobHistory {
  /** Oldest first. The status of an earlier life's job is read when it is first wanted. */
  private readonly jobs = new Map<JobId, JobStatus | undefined>();
  private readonly unwritten = new Map<JobId, readonly AttemptRecord[]>();

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly folder: string,
    private readonly maxJobs: number,
  ) {}

  /** Finds out which jobs earlier lives have left. */
  async load(): Promise<void> {
    const entries = await listIfExists(this.fileSystem, this.folder);
    for (const { path } of entries.sort((a, b) => a.modifiedMs - b.modifiedMs)) {
      if (path.endsWith(OUTCOME))
        this.jobs.set(baseName(path).slice(0, -OUTCOME.length), undefined);
    }
  }

  /** Whether it knows of `job`. */
  has(job: JobId): boolean {
    return this.jobs.has(job);
  }

  /** The last status of `job`. */
  async status(job: JobId): Promise<JobStatus | undefined> {
    if (!this.has(job) || this.jobs.get(job)) return this.jobs.get(job);
    const status = (await readRecord<Conclusion>(this.fileSystem, this.pathOf(job, OUTCOME)))
      ?.status;
    if (this.has(job)) this.jobs.set(job, status);
    return status;
  }

  /** The last status of every job. */
  async statuses(): Promise<JobStatus[]> {
    const statuses = await concurrently([...this.jobs.keys()], (job) => this.status(job));
    return statuses.filter((status) => status !== undefined);
  }

  /** The attempts of `job`. There are none if the JobTracker died just as the job ended. */
  async attempts(job: JobId): Promise<readonly AttemptRecord[]> {
    return (
      this.unwritten.get(job) ??
      (await readRecord<AttemptRecord[]>(this.fileSystem, this.pathOf(job, ATTEMPTS))) ??
      []
    );
  }

  /** Moves a job's recorded outcome here. From then on, no life takes the job up again. */
  async archive(job: JobId, outcomePath: string): Promise<void> {
    await this.fileSystem.mkdirs(this.folder);
    await moveOnce(this.fileSystem, outcomePath, this.pathOf(job, OUTCOME));
  }

  /** Starts to answer for a job that has ended. */
  remember(status: JobStatus, attempts: readonly AttemptRecord[]): void {
    this.jobs.set(status.job, status);
    this.unwritten.set(status.job, attempts);
  }

  /** Writes the attempts of a job that was remembered, and lets go of them even if that fails. */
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

  private pathOf(job: JobId, suffix: string): string {
    return childPath(this.folder, job + suffix);
  }
}
