import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readSettings, type AttemptId, type JobId, type LocalJob } from '@howdah/contracts';
import { removeTree, ignoreMissing } from '@howdah/fs-local';
import { jobSettings } from '@howdah/mr-core/keys';
import { JobCaches, type AccessOf } from './cache/job-caches.js';
import { linkCachedFiles, type CachedFiles } from './cache/localize.js';
import { DiskScratch } from './disk-scratch.js';
import { TaskLogs, type OutputListener, type TaskLog } from './task-logs.js';

const OWN_NAME = /^(attempt_.*|cache|userlogs)$/;

/**
 * What a launcher keeps on its TaskTracker's disk: Hadoop's `mapred.local.dir`.
 *
 * ```text
 * attempt_.../         spills and map output
 * attempt_.../work/    the attempt's working folder, with a link to each cached file
 * cache/job_.../       the distributed cache
 * userlogs/attempt_... what the attempt printed
 * ```
 *
 * @example
 * ```ts
 * const folder = new TrackerFolder(directory, (job) => connect(job.user, job.conf));
 * const scratch = await folder.createScratch(spec.attempt);
 * const cachedFiles = await folder.furnish(local, scratch, signal);
 * ```
 *
 * @see [Writing adapters](manual:adapters#a-launcher-of-your-own)
 * @see [The clauses, from LAUNCH-1](manual:spec/launcher#launch-1)
 */
export class TrackerFolder {
  private readonly directory: string;
  private readonly caches: JobCaches;
  private readonly logs: TaskLogs;
  private readonly cleared: Promise<void>;

  /** Starts by clearing what a TaskTracker that was killed has left there. */
  constructor(directory: string, accessOf: AccessOf, onOutput?: OutputListener) {
    this.directory = resolve(directory);
    this.caches = new JobCaches(join(this.directory, 'cache'), accessOf);
    this.logs = new TaskLogs(join(this.directory, 'userlogs'), onOutput);
    this.cleared = this.clear();
    // Each attempt reports the failure.
    this.cleared.catch(() => undefined);
  }

  /** Makes an attempt's scratch space. */
  async createScratch(attempt: AttemptId): Promise<DiskScratch> {
    await this.cleared;
    return DiskScratch.create(join(this.directory, attempt));
  }

  /**
   * Hadoop's localization: copies a job's distributed cache here, and links to it from an attempt's
   * working folder.
   */
  async furnish(job: LocalJob, scratch: DiskScratch, signal: AbortSignal): Promise<CachedFiles> {
    const files = await this.caches.filesOf(job, signal);
    await linkCachedFiles(files, scratch.workDirectory);
    return files;
  }

  /** Runs `work` with an attempt's log open. */
  withLog(job: LocalJob, attempt: AttemptId, work: (log: TaskLog) => Promise<void>): Promise<void> {
    const { limitKb } = readSettings({ limitKb: jobSettings.logLimitKb }, job.conf);
    const log = this.logs.open(attempt, 1024 * limitKb || Infinity);
    return work(log).finally(() => log.close());
  }

  /** What an attempt has printed. */
  taskLog(attempt: AttemptId): Promise<string | undefined> {
    return this.logs.read(attempt);
  }

  /** Removes a job's distributed cache. */
  releaseJob(job: JobId): Promise<void> {
    return this.caches.release(job);
  }

  /** Removes all that is kept. */
  async close(): Promise<void> {
    await Promise.allSettled([this.cleared, this.caches.release()]);
    await this.clear();
  }

  private async clear(): Promise<void> {
    const names = (await readdir(this.directory).catch(ignoreMissing)) ?? [];
    for (const name of names) if (OWN_NAME.test(name)) await removeTree(join(this.directory, name));
  }
}
