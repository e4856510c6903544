/* A job's input as records in memory, so that it can be cut anywhere, and records can be left out. */
import { allSettings } from '@howdah/cluster';
import {
  formatPath,
  HowdahError,
  messageOf,
  overlay,
  type Configuration,
  type FileSplit,
} from '@howdah/contracts';
import type { InputFormat, SplitInput } from '@howdah/job-api';
import { fileSystemOf } from '@howdah/mr-core/engine';
import { jobSettings, readJobSettings } from '@howdah/mr-core/keys';
import { computeSplits, type InputPath } from '@howdah/mr-core/planning';
import { localAccess, type Stage } from './subject.js';

/** A format that finds its own cuts reads the whole file to do so. A larger one is not asked. */
const MAX_SCANNED_BYTES = 32 * 2 ** 20;
const FINE_MAPS = 7;

/** One record, decoded. */
export interface InputRecord {
  readonly key: unknown;
  readonly value: unknown;
  readonly offset: number;
  /** As a message shows it. */
  readonly raw: unknown;
  /** Where `howdah run` would read it. */
  readonly origin: InputSplit;
  /** Its number there, from 0. It stays when others are left out, and so do the cuts around it. */
  readonly index: number;
}

/** A split of the input, as `howdah run` cuts it. */
export interface InputSplit {
  readonly split: FileSplit;
  /** Whether a cluster might cut it further. */
  readonly isSplittable: boolean;
  /** How many of its records were read. */
  recordCount: number;
}

/** Some or all of a job's input. */
export interface Input {
  readonly splits: readonly InputSplit[];
  readonly records: readonly InputRecord[];
  /**
   * Set for an input that is too large for memory. It has no `records`: the job's format reads the files,
   * and a run that cuts them further gets these splits.
   */
  readonly smallerSplits?: readonly FileSplit[];
  /** What was read, before any record was left out. A flow's later jobs read their files alike. */
  readonly sample?: { readonly records: readonly InputRecord[]; readonly limit: InputLimit };
}

/** How much to read. */
export interface InputLimit {
  readonly records: number;
  readonly sizeBytes: number;
  readonly splits: number;
}

/** Reads every record. */
export const NO_LIMIT: InputLimit = { records: Infinity, sizeBytes: Infinity, splits: Infinity };

/** The input's splits: as `howdah run` cuts them, and as it would if asked for more maps. */
export async function findSplits(
  paths: readonly InputPath[],
  { job, conf }: Stage,
): Promise<{ usual: InputSplit[]; fine: InputSplit[] }> {
  const unscanned = new Set<string>();
  const bounded = paths.map(({ format, ...path }): InputPath => {
    const splitOffsets: typeof format.splitOffsets = async function* (file) {
      if (file.sizeBytes > MAX_SCANNED_BYTES) unscanned.add(file.path);
      else yield* format.splitOffsets!(file);
    };
    return { ...path, format: format.splitOffsets ? { ...format, splitOffsets } : format };
  });
  const usual = await computeSplits(localAccess, bounded, conf);
  const smallest = usual.reduce((least, { sizeBytes }) => Math.min(least, sizeBytes), Infinity);
  const totalBytes = usual.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  // Small enough to cut even the small files, but not so small that a large one gives too many maps.
  const fineBytes = Math.max(1, Math.ceil(Math.max(smallest / FINE_MAPS, totalBytes / 1000)));
  const fine = await splitsOfAtMost(fineBytes, bounded, conf);

  const gained = new Map<string, number>();
  for (const { file } of fine) gained.set(file.path, (gained.get(file.path) ?? 0) + 1);
  for (const { file } of usual) gained.set(file.path, gained.get(file.path)! - 1);
  const { minSplitBytes } = readJobSettings(conf);
  function isSplittable({ file: { path }, sizeBytes, inputName }: FileSplit): boolean {
    const { input } = job.sources.get(inputName)!;
    if (input.madeUpSplits) return false;
    if (input.splitOffsets) return gained.get(path)! > 0 || unscanned.has(path);
    return sizeBytes > minSplitBytes && input.isSplittable(path, conf);
  }
  const describeSplit = (split: FileSplit): InputSplit => ({
    split,
    isSplittable: isSplittable(split),
    recordCount: 0,
  });
  return { usual: usual.map(describeSplit), fine: fine.map(describeSplit) };
}

/** The splits of the input when the largest of its `usual` ones is cut into `pieces`. */
export function splitFurther(
  paths: readonly InputPath[],
  { conf }: Stage,
  usual: readonly InputSplit[],
  pieces: number,
): Promise<FileSplit[]> {
  const sizes = usual.map(({ split, isSplittable }) => (isSplittable ? split.sizeBytes : 0));
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
  if (largest === 0) return Promise.resolve(usual.map(({ split }) => split));
  return splitsOfAtMost(Math.ceil(largest / pieces), paths, conf);
}

function splitsOfAtMost(
  sizeBytes: number,
  paths: readonly InputPath[],
  conf: Configuration,
): Promise<FileSplit[]> {
  const limit = { [jobSettings.maxSplitBytes.keys[0]]: String(sizeBytes) };
  return computeSplits(localAccess, paths, overlay(allSettings, conf, limit));
}

/** Reads the first records of each split, in equal shares, and tells whether those are all. */
export async function readInput(
  all: readonly InputSplit[],
  { job, conf }: Stage,
  limit: InputLimit,
  bytesOf: (split: FileSplit) => SplitInput['bytesFrom'] = localBytes,
): Promise<Input & { readonly isWhole: boolean }> {
  const step = Math.max(1, all.length / Math.min(limit.splits, limit.records));
  const splits = all
    .filter((_, i) => Math.floor(i / step) > Math.floor((i - 1) / step))
    .map((origin) => ({ ...origin }));
  const taken = new Map<InputSplit, InputRecord[]>();
  let { records: recordsLeft, sizeBytes: bytesLeft } = limit;
  let isWhole = splits.length === all.length;
  // The small ones first, so that the unused part of their shares goes to the large ones.
  for (const origin of splits.toSorted((a, b) => a.split.sizeBytes - b.split.sizeBytes)) {
    const sharers = splits.length - taken.size;
    const [maxRecords, maxBytes] = [recordsLeft / sharers, bytesLeft / sharers];
    let ownBytes = 0;
    const own: InputRecord[] = [];
    const { input } = job.sources.get(origin.split.inputName)!;
    for await (const record of recordsOf(input, origin, conf, bytesOf(origin.split))) {
      if (own.length >= maxRecords || (own.length > 0 && ownBytes >= maxBytes)) {
        isWhole = false;
        break;
      }
      own.push(record);
      ownBytes += (record.raw as Partial<ArrayLike<unknown>> | null)?.length ?? 0;
    }
    origin.recordCount = own.length;
    recordsLeft -= own.length;
    bytesLeft -= ownBytes;
    taken.set(origin, own);
  }
  const records = splits.flatMap((origin) => taken.get(origin)!);
  return { splits, records, isWhole, sample: { records, limit: isWhole ? NO_LIMIT : limit } };
}

function localBytes({ file }: FileSplit): SplitInput['bytesFrom'] {
  return (offset) => fileSystemOf(localAccess, file).read(file.path, { offset });
}

async function* recordsOf(
  format: InputFormat<unknown, unknown>,
  origin: InputSplit,
  conf: Configuration,
  bytesFrom: SplitInput['bytesFrom'],
): AsyncGenerator<InputRecord, void> {
  const { split } = origin;
  let index = 0;
  let place = '';
  try {
    for await (const batch of format.read({ split, conf, bytesFrom, skipped: () => undefined })) {
      for (let i = 0; i < batch.length; i++) {
        const offset = batch.offset(i);
        place = ` at offset ${offset}`;
        const [key, value] = [batch.key(i), batch.value(i)];
        const raw = batch.isBinary ? [key, value] : batch.raw(i);
        place = '';
        yield { key, value, raw, offset, origin, index: index++ };
      }
    }
  } catch (cause) {
    const problem = `Could not read ${formatPath(split.file)}${place}. ${messageOf(cause)}`;
    throw new HowdahError('CORRUPT_DATA', problem, { cause });
  }
}

/** What one map reads. */
export interface Cut {
  readonly split: FileSplit;
  readonly records: readonly InputRecord[];
}

/** Cuts each split that allows it into at most `pieces`. */
export function cutInput({ splits, records, smallerSplits }: Input, pieces: number): Cut[] {
  if (smallerSplits) {
    const chosen = pieces > 1 ? smallerSplits : splits.map(({ split }) => split);
    return chosen.map((split) => ({ split, records }));
  }
  const runs = new Map(splits.map((origin) => [origin, new Map<number, InputRecord[]>()]));
  for (const record of records) {
    const { origin, index } = record;
    const piece = origin.isSplittable ? Math.floor((index * pieces) / origin.recordCount) : 0;
    const own = runs.get(origin)!;
    (own.get(piece) ?? own.set(piece, []).get(piece)!).push(record);
  }
  return [...runs].flatMap(([{ split, recordCount }, own]): Cut[] => {
    if (recordCount === 0) return [{ split, records: [] }];
    const parts = [...own.values()];
    const starts = parts.map(([first], i) => (i === 0 ? split.offset : first!.offset));
    return parts.map((part, i) => {
      const [offset, end] = [starts[i]!, starts[i + 1] ?? split.offset + split.sizeBytes];
      return { split: { ...split, offset, sizeBytes: end - offset }, records: part };
    });
  });
}

/** A format that reads no file, and gives the records that are already known. */
export function replaying(
  recordsIn: (split: FileSplit) => readonly InputRecord[],
): InputFormat<unknown, unknown> {
  return {
    isSplittable: () => false,
    async *read({ split }) {
      const records = recordsIn(split);
      yield {
        length: records.length,
        key: (i) => copyOf(records[i]!.key),
        value: (i) => copyOf(records[i]!.value),
        offset: (i) => records[i]!.offset,
        raw: (i) => records[i]!.raw,
      };
    },
  };
}

/** A map may change what it is given, and the next run must not see that. */
function copyOf(value: unknown): unknown {
  if (value instanceof Uint8Array) return Uint8Array.prototype.slice.call(value);
  const isPlain = [Array, Object, Map, Set].some((type) => value?.constructor === type);
  return isPlain ? structuredClone(value) : value;
}
