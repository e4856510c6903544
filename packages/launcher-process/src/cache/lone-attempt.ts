import { join } from 'node:path';
import type { CacheEntry } from '@howdah/contracts';
import type { Access, Attempt } from '@howdah/mr-core';
import { temporaryFolder } from '@howdah/processes';
import { DiskScratch } from '../disk-scratch.js';
import { linkCachedFiles, localize } from './localize.js';

/** The local files of an attempt that no launcher runs. Spread it into an `Attempt`. */
export interface LoneAttemptFolder extends Required<
  Pick<Attempt, 'scratch' | 'workDirectory' | 'cachedFiles'>
> {
  /** Removes them all. */
  remove(): Promise<void>;
}

/** Makes a temporary working folder, with the distributed cache, for one attempt in this process. */
export async function prepareLoneAttempt(
  cache: readonly CacheEntry[],
  access: Access,
): Promise<LoneAttemptFolder> {
  const folder = await temporaryFolder();
  const directory = folder.path;
  const scratch = new DiskScratch(join(directory, 'attempt'));
  const remove = (): Promise<void> => scratch.clear().finally(() => folder.remove());
  try {
    const { workDirectory } = await DiskScratch.create(scratch.directory);
    const cachedFiles = await localize(cache, join(directory, 'cache'), access);
    await linkCachedFiles(cachedFiles, workDirectory);
    return { scratch, workDirectory, cachedFiles, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}
