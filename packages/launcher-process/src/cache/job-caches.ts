import { join } from 'node:path';
import type { JobId, LocalJob } from '@howdah/contracts';
import { abortable } from '@howdah/flow';
import { removeTree } from '@howdah/fs-local';
import type { Access } from '@howdah/mr-core';
import { localize, type CachedFiles } from './localize.js';

/** Opens what a job's user can reach. */
export type AccessOf = (job: LocalJob) => Access | Promise<Access>;

interface JobCache {
  readonly files: Promise<CachedFiles>;
  readonly aborter: AbortController;
}

/** One TaskTracker's copy of each job's distributed cache: Hadoop's `TrackerDistributedCacheManager`. */
export class JobCaches {
  private readonly caches = new Map<JobId, JobCache>();

  constructor(
    private readonly directory: string,
    private readonly accessOf: AccessOf,
  ) {}

  /** A job's files. The first attempt to ask starts the copy, and the others wait for that one. */
  async filesOf(job: LocalJob, signal: AbortSignal): Promise<CachedFiles> {
    if (job.cache.length === 0) return new Map();
    let cache = this.caches.get(job.id);
    if (!cache) {
      const aborter = new AbortController();
      cache = { aborter, files: this.copy(job, aborter.signal) };
      this.caches.set(job.id, cache);
    }
    return abortable(signal, cache.files);
  }

  /** Removes the files of one job, or of all. */
  async release(job?: JobId): Promise<void> {
    for (const [id, { files, aborter }] of [...this.caches]) {
      if (job && id !== job) continue;
      aborter.abort();
      await files.catch(() => undefined);
      await this.forget(id);
    }
  }

  private async copy(job: LocalJob, signal: AbortSignal): Promise<CachedFiles> {
    let access: Access | undefined;
    try {
      access = await this.accessOf(job);
      return await localize(job.cache, join(this.directory, job.id), access, signal);
    } catch (error) {
      // The next attempt tries again.
      await this.forget(job.id);
      throw error;
    } finally {
      access?.close();
    }
  }

  private forget(job: JobId): Promise<void> {
    return removeTree(join(this.directory, job)).finally(() => this.caches.delete(job));
  }
}
