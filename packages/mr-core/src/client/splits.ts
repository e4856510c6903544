import {
  formatPath,
  HowdahError,
  isHowdahError,
  MAX_TASKS,
  type Configuration,
  type QualifiedPath,
} from '@howdah/contracts';
import { concurrently } from '@howdah/flow';
import type { InputFormat } from '@howdah/job-api';
import { checkEncodings } from '@howdah/job-api/framework';
import { readVersion } from '../input-version.js';
import type { LocatedSplit } from '../job-files.js';
import { fileSystemOf, type Access } from '../access.js';
import { readJobSettings } from '../settings.js';
import { combineSplits, cutForCombining } from './combined-splits.js';
import { evenSplitBytes, setsSplitSize } from './even-splits.js';
import { listInputFiles } from './input-files.js';
import { fileSampler, hasWrongSize, inspect, UNKNOWN_SIZE } from './inspection.js';

/** A last split may be this much larger than the rest, so that no map gets only a few bytes. */
const SLOP = 1.1;

/** One path of a job's input, and how to read it. */
export interface InputPath {
  /** A file, a folder or a glob. */
  readonly path: QualifiedPath;
  readonly format: InputFormat<unknown, unknown>;
  /** Which of the job's named inputs it is, if it has several. */
  readonly inputName?: string;
}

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

/**
 * The split of each of a job's maps. They are those of {@link computeSplits}, unless a format combines them.
 * @param slots - As for {@link evenSplitBytes}. By default every split is Hadoop's.
 */
export async function computeMapSplits(
  access: Access,
  inputs: readonly InputPath[],
  conf: Configuration,
  slots?: number,
): Promise<LocatedSplit[]> {
  const combines = inputs.length > 0 && inputs.every(({ format }) => format.combinesSplits);
  if (!combines) return computeSplits(access, inputs, conf, slots);
  return combineSplits(await splitFiles(access, inputs, conf), readJobSettings(conf).maxSplitBytes);
}

/** A job's splits, each of one file. The largest is first, so that the longest maps start first. */
export async function computeSplits(
  access: Access,
  inputs: readonly InputPath[],
  conf: Configuration,
  slots?: number,
): Promise<LocatedSplit[]> {
  const splits = await splitFiles(access, inputs, conf, slots);
  return inputs[0]?.format.madeUpSplits ? splits : splits.sort((a, b) => b.sizeBytes - a.sizeBytes);
}

/** The splits in the order of their files. */
async function splitFiles(
  access: Access,
  inputs: readonly InputPath[],
  conf: Configuration,
  slots?: number,
): Promise<LocatedSplit[]> {
  const {
    recursiveInput,
    mapsHint,
    minSplitBytes,
    maxSplitBytes = Infinity,
  } = readJobSettings(conf);
  const [first] = inputs;
  const generated = first?.format.madeUpSplits?.();
  if (first && generated) return generated.map((cut) => ({ file: first.path, ...cut, nodes: [] }));
  const listings = await concurrently(inputs, async ({ path: input, format, inputName }) => {
    const statuses = await listInputFiles(
      fileSystemOf(access, input),
      input,
      recursiveInput,
      format,
    );
    return statuses.map((status) => ({
      status,
      file: { ...input, path: status.path },
      format,
      inputName,
    }));
  });
  const files = listings.flat();
  checkEncodings(
    files.map(({ file: { path }, inputName }) => ({ path, inputName })),
    conf,
  );
  const totalBytes = files.reduce((sum, { status }) => sum + status.sizeBytes, 0);
  const goalBytes = Math.ceil(totalBytes / mapsHint);

  function splitBytesOf({ file, status, format }: (typeof files)[number]): number {
    if (format.combinesSplits) return maxSplitBytes;
    const { sizeBytes, blockSizeBytes } = status;
    // A file that Hadoop leaves whole stays whole: its map may number its lines, or skip the first.
    const isCut = sizeBytes / blockSizeBytes > SLOP;
    if (slots && isCut && file.scheme === 'file' && !setsSplitSize(conf))
      return evenSplitBytes(status, totalBytes, slots);
    return Math.max(1, minSplitBytes, Math.min(goalBytes, maxSplitBytes, blockSizeBytes));
  }

  let maps = 0;
  function countMaps(more: number): void {
    maps += more;
    if (maps <= MAX_TASKS) return;
    const remedy = 'Join small files, or make the splits larger, as with mapred.min.split.size.';
    throw new HowdahError('INVALID_JOB', `The input makes over ${MAX_TASKS} maps. ${remedy}`);
  }

  const isSampled = fileSampler();

  async function splitsOf(listed: (typeof files)[number]): Promise<LocatedSplit[]> {
    const { file, status, format, inputName } = listed;
    const { path, sizeBytes } = status;
    const splitBytes = splitBytesOf(listed);
    const isInspected = isSampled(path) || sizeBytes > splitBytes;
    const fileSystem = fileSystemOf(access, file);
    // A file that the system generates at each read, as under /proc, has no version to compare.
    const isGenerated = await hasWrongSize(fileSystem, status);
    const fileVersion = isGenerated ? undefined : status.version;
    const bytesFrom = (offset: number): AsyncIterable<Uint8Array> =>
      readVersion(access, { file, fileVersion }, offset);
    const whole = { path, inputName, sizeBytes, splitBytes, conf, bytesFrom };
    const mayBeCut = !isInspected || (await inspect(format, whole, formatPath(file)));
    if (isGenerated) return [{ file, inputName, offset: 0, sizeBytes: UNKNOWN_SIZE, nodes: [] }];

    const isSplittable = (): boolean => format.isSplittable(path, conf) && mayBeCut;
    const cuts = format.splitOffsets
      ? await cutsAt(format.splitOffsets(whole), sizeBytes, file)
      : evenCuts(sizeBytes, isSplittable() ? splitBytes : Infinity, format);
    const blocks = await fileSystem.blockLocations(path);
    let block = 0;
    return cuts.map((cut) => {
      while ((blocks[block + 1]?.offset ?? Infinity) <= cut.offset) block++;
      return { file, fileVersion, inputName, ...cut, nodes: blocks[block]?.nodes ?? [] };
    });
  }

  function evenCuts(fileBytes: number, splitBytes: number, format: InputPath['format']): Cut[] {
    countMaps(Math.max(1, Math.floor(fileBytes / splitBytes)));
    return (format.combinesSplits ? cutForCombining : cutFile)(fileBytes, splitBytes);
  }

  async function cutsAt(
    offsets: AsyncIterable<number>,
    fileBytes: number,
    file: QualifiedPath,
  ): Promise<Cut[]> {
    const starts = [0];
    countMaps(1);
    try {
      for await (const offset of offsets) {
        countMaps(1);
        starts.push(offset);
      }
    } catch (error) {
      if (!isHowdahError(error)) throw error;
      throw new HowdahError(error.code, `Could not read ${formatPath(file)}. ${error.message}`);
    }
    return starts.map((offset, i) => ({
      offset,
      sizeBytes: Math.max(0, (starts[i + 1] ?? fileBytes) - offset),
    }));
  }

  const splits = await concurrently(files, splitsOf);
  return splits.flat();
}
