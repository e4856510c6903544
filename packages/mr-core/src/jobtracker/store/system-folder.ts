import {
  baseName,
  childPath,
  compareJobIds,
  isJobId,
  statusIfExists,
  type FileSystem,
  type JobId,
  type Priority,
  type QualifiedPath,
  type RemoteLogins,
} from '@howdah/contracts';
import { fileSystemOf, type Access, type Connect } from '../../access.js';
import type { JobStatus } from '../../protocols.js';
import type { OutputFile } from '../job-committer.js';
import { copyTree, listIfExists, moveOnce, readRecord, writeRecord } from './files.js';
import { Incarnation } from './incarnation.js';

/** What the JobTracker must know of a job to resume it after a restart: the content of `job-info`. */
export interface JobInfo {
  readonly id: JobId;
  readonly name: string;
  readonly user: string;
  readonly submittedMs: number;
  /** Its logins to other clusters. Only the owner can read this record, and it is removed with the job. */
  readonly logins?: RemoteLogins;
  /** The number of the JobTracker's incarnation that accepted it. */
  readonly life: number;
  /** The name of the folder that holds its files, which nobody can guess. */
  readonly key: string;
  /** The output folder. */
  readonly output: QualifiedPath;
  /** The highest folder above or at `output` that did not exist before. */
  readonly newFolder: string;
}

/** The content of `job-outcome`. Once a success is recorded, even a restarted JobTracker commits the job. */
export interface JobOutcomeRecord {
  readonly status: JobStatus;
  /** The files that it publishes. */
  readonly files: readonly OutputFile[];
  /** Whether it writes `_SUCCESS`, as it does if this is left out. */
  readonly marksSuccess?: boolean;
}

interface Records {
  readonly 'job-info': JobInfo;
  readonly 'job-priority': Priority;
  readonly 'job-outcome': JobOutcomeRecord;
}

/**
 * Where the JobTracker keeps the jobs that have not ended. All of it belongs to the cluster's owner.
 * Others may pass through but not list, so only a job's own tasks, which are told its key, can read
 * its files.
 *
 * ```text
 * system/life_v1_<number>_<minute>
 * system/<job>/job-info, job-priority, job-outcome
 * system/<job>/<key>/job.json, job.bundle, job.split, cache/     the job is accepted once this exists
 * ```
 */
export class SystemFolder {
  /** The owner's view, in which new files are private and new folders cannot be listed. */
  readonly fileSystem: FileSystem;
  private readonly privateAccess: Access;
  /** The same user, but new files can be read by a job's tasks. */
  private readonly sharedAccess: Access;

  constructor(
    private readonly folder: QualifiedPath,
    private readonly owner: string,
    connect: Connect,
  ) {
    const withUmask = (umask: string): Access => connect(owner, { 'dfs.umaskmode': umask });
    this.privateAccess = withUmask('066');
    this.sharedAccess = withUmask('022');
    this.fileSystem = fileSystemOf(this.privateAccess, folder);
  }

  /** The incarnation that follows the last one, and the jobs that the last one left, oldest first. */
  async scan(nowMs: number): Promise<{ incarnation: Incarnation; jobs: JobId[] }> {
    const entries = await listIfExists(this.fileSystem, this.folder.path);
    const jobs = entries.map(({ path }) => baseName(path)).filter(isJobId);
    return {
      incarnation: new Incarnation(this.folder.path, entries, nowMs),
      jobs: jobs.sort(compareJobIds),
    };
  }

  /** Where a job's files are. */
  filesOf({ id, key }: JobInfo): QualifiedPath {
    return { ...this.folder, path: this.pathOf(id, key) };
  }

  /** Whether a job's files are all there. */
  async hasFiles(info: JobInfo): Promise<boolean> {
    return !!(await statusIfExists(this.fileSystem, this.filesOf(info).path));
  }

  /** Takes over the files that a job's user has staged in `stagingDir`. */
  async takeOver(info: JobInfo, staging: FileSystem, stagingDir: string): Promise<void> {
    const { path } = this.filesOf(info);
    // Files that are moved keep their owner, who could change them. The cluster's owner always can.
    if (info.user === this.owner) return moveOnce(this.fileSystem, stagingDir, path);
    if (await this.hasFiles(info)) return;
    await copyTree(
      staging,
      stagingDir,
      fileSystemOf(this.sharedAccess, this.folder),
      `${path}.part`,
    );
    await moveOnce(this.fileSystem, `${path}.part`, path);
  }

  /** Writes one of a job's records. */
  write<Name extends keyof Records>(job: JobId, name: Name, content: Records[Name]): Promise<void> {
    return writeRecord(this.fileSystem, this.pathOf(job, name), content);
  }

  /** Reads one of a job's records, if it was written. */
  read<Name extends keyof Records>(job: JobId, name: Name): Promise<Records[Name] | undefined> {
    return readRecord(this.fileSystem, this.pathOf(job, name));
  }

  /** The path of something in a job's folder. */
  pathOf(job: JobId, name: string): string {
    return childPath(childPath(this.folder.path, job), name);
  }

  /** Removes all that is kept for a job. */
  async discard(job: JobId): Promise<void> {
    await this.fileSystem.delete(childPath(this.folder.path, job), { recursive: true });
  }

  close(): void {
    this.privateAccess.close();
    this.sharedAccess.close();
  }
}
