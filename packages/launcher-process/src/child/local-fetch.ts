import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import type { Attempt } from '@howdah/mr-core';
import { readMapOutput } from '@howdah/mr-core/engine';
import { DiskScratch } from '../disk-scratch.js';

/**
 * Reads a reduce's segment of each map's output from the map's own file, as Hadoop's local runner does.
 * @param trackerFolders - The folders of all the cluster's launchers, which are on this machine.
 */
export function localFetch(
  trackerFolders: readonly string[],
  partition: number,
): NonNullable<Attempt['fetch']> {
  return async ({ attempt }) => {
    const folder = trackerFolders.map((tracker) => join(tracker, attempt)).find(existsSync);
    if (!folder) throw new HowdahError('NOT_FOUND', `No TaskTracker has the output of ${attempt}.`);
    return readMapOutput(new DiskScratch(folder), partition);
  };
}
