import {
  HowdahError,
  type Configuration,
  type FileStatus,
  type QualifiedPath,
} from '@howdah/contracts';
import { concurrently } from '../concurrently.js';
import type { InputFormat } from '../formats/input-format.js';
import type { LocatedSplit } from '../job-files.js';
import { fileSystemOf, type Access } from '../paths.js';
import { MAX_TASKS, readJobSettings } from '../settings.js';
import { listInputFiles } from './input-files.js';

/** A last split may be this much larger than the rest, so that no map gets a crumb. */
const SLOP = 1.1;

/** A piece of a file. */
interface Cut {
  readonly offset: number;
  readonly sizeBytes: number;
}

/** Cuts a file of `fileBytes` as Hadoop does. Even an empty file gives one piece. */
export function cutFile(fileBytes: number, splitBytes: number): Cut[] {
  const cuts: Cut[] = [];
  let offset = 0;
  for (; (fileBytes - offset) / splitBytes > SLOP; offset += splitBytes) {
    cuts.push({ offset, sizeBytes: splitBytes });
  }
  return [...cuts, { offset, sizeBytes: fileBytes - offset }];
}

/** A job's splits, largest first, so that the longest maps start first. */
export async function computeSplits(
  access: Access,
  inputs: readonly QualifiedPath[],
  format: InputFormat<unknown, unknown>,
  conf: Configuration,
): Promise<LocatedSplit[]> {
  const {
    recursiveInput,
    mapsHint,
    minSplitBytes,
    maxSplitBytes = Infinity,
  } = readJobSettings(conf);
  const listings = await concurrently(inputs, async (input) => {
    const statuses = await listInputFiles(fileSystemOf(access, input), input, recursiveInput);
    return statuses.map((status) => ({
      status,
      file: { scheme: input.scheme, path: status.path },
    }));
  });
  const files = listings.flat();
  const goalBytes = Math.ceil(
    files.reduce((sum, { status }) => sum + status.sizeBytes, 0) / mapsHint,
  );

  function splitBytesOf({ path, blockSizeBytes }: FileStatus): number {
    if (!format.isSplittable(path, conf)) return Infinity;
    return Math.max(1, minSplitBytes, Math.min(goalBytes, maxSplitBytes, blockSizeBytes));
  }

  let maps = 0;
  const splits = await concurrently(files, async ({ file, status }) => {
    const splitBytes = splitBytesOf(status);
    maps += Math.max(1, Math.floor(status.sizeBytes / splitBytes));
    if (maps > MAX_TASKS) {
      const remedy = 'Join small files, or raise mapred.max.split.size or mapred.min.split.size.';
      throw new HowdahError('INVALID_JOB', `The input makes over ${MAX_TASKS} maps. ${remedy}`);
    }
    const blocks = await fileSystemOf(access, file).blockLocations(file.path);
    let block = 0;
    return cutFile(status.sizeBytes, splitBytes).map((cut) => {
      while (blocks[block + 1] && blocks[block + 1]!.offset <= cut.offset) block++;
      return { file, ...cut, nodes: blocks[block]?.nodes ?? [] };
    });
  });
  return splits.flat().sort((a, b) => b.sizeBytes - a.sizeBytes);
}
