/*
 * A client removes what it has staged on HDFS: a job's files until the JobTracker takes them over,
 * and what one job of a chain hands to the next. A client that is killed cannot. The JobTracker
 * cannot tell such a client from one that is only suspended or cut off, but a lock on its own
 * machine can. So each client notes its jobs in a folder that it locks, and a later one cleans up
 * after killed ones:
 *
 *   <cluster>/clients/<machine>@<random name>/<job id>.json
 */
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hasCode, isJobId, type FileSystem, type JobId } from '@howdah/contracts';
import type { JobAdmin, StagedJob } from '@howdah/mr-core';
import { lockFolder, lockHolder } from '@howdah/storage-disk';
import * as z from 'zod/mini';
import { JsonFile, orMissing } from './folder/json-file.js';

const SUFFIX = '.json';
const noteSchema = z.object({ paths: z.array(z.string()) });

/** The notes of one run of a job or a chain. */
export class StagingNotes {
  private folder?: { readonly directory: string; unlock(): Promise<void> };

  /** @param clients - Where the run gets a folder, at its first note. */
  constructor(private readonly clients: string) {}

  /** Notes where a job's data will be, before any of it is written. */
  async add({ job, paths }: StagedJob): Promise<void> {
    try {
      if (!this.folder) {
        await mkdir(this.clients, { recursive: true, mode: 0o700 });
        const directory = await mkdtemp(join(this.clients, thisMachine()));
        this.folder = { directory, unlock: await lockFolder(directory) };
      }
      await noteOf(this.folder.directory, job).write({ paths: paths.map(({ path }) => path) });
    } catch {
      // A client's folder may be read-only. The job needs no note unless this process is killed.
    }
  }

  /** Ends the run. Its notes stay for {@link removeAbandonedStaging}. */
  async close(): Promise<void> {
    await this.folder?.unlock();
  }
}

/**
 * Removes what this machine's runs have left on HDFS, however they ended.
 * @param owner - The cluster as its owner sees it, since a run may have been any user's.
 */
export async function removeAbandonedStaging(
  clients: string,
  owner: { readonly hdfs: FileSystem; readonly jobs: JobAdmin },
): Promise<void> {
  for (const name of (await orMissing(readdir(clients))) ?? []) {
    // On a network disk, the lock of a run on another machine looks dead from here.
    if (!name.startsWith(thisMachine())) continue;
    const directory = join(clients, name);
    // A folder with no notes may be about to be locked.
    if ((await jobsIn(directory)).length === 0 || (await lockHolder(directory))) continue;
    const jobs = await jobsIn(directory);
    // A job keeps running without its client, and may still be reading what the one before it wrote.
    if ((await owner.jobs.list()).some(({ job }) => jobs.includes(job))) continue;
    for (const job of jobs) {
      for (const path of await pathsOf(directory, job))
        await owner.hdfs.delete(path, { recursive: true });
    }
    await rm(directory, { recursive: true, force: true });
  }
}

function thisMachine(): string {
  return `${encodeURIComponent(hostname())}@`;
}

function noteOf(directory: string, job: JobId): JsonFile<z.infer<typeof noteSchema>> {
  return new JsonFile(join(directory, job + SUFFIX), 'howdah-staging', noteSchema);
}

async function jobsIn(directory: string): Promise<JobId[]> {
  const names = (await orMissing(readdir(directory))) ?? [];
  const notes = names.filter((name) => name.endsWith(SUFFIX));
  return notes.map((name) => name.slice(0, -SUFFIX.length)).filter(isJobId);
}

/** A note that is damaged must not keep the others from being cleaned up. */
async function pathsOf(directory: string, job: JobId): Promise<string[]> {
  const note = await noteOf(directory, job)
    .read()
    .catch((error: unknown) =>
      hasCode(error, 'CORRUPT_DATA') ? undefined : Promise.reject(error),
    );
  return note?.paths ?? [];
}
