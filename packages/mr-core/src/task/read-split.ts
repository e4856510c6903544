import { formatPath, hasCode, HowdahError, isHowdahError, type FileSplit } from '@howdah/contracts';
import type { RecordBatch } from '@howdah/job-api';
import { counterGroups } from '../counters.js';
import { checkUnchanged, readVersion, type VersionedFile } from '../input-version.js';
import { asJobCodeError } from './job-code-errors.js';
import type { MapTask } from './task.js';

/** A batch of input records. The framework never looks inside a key or a value. */
export type Batch = RecordBatch<unknown, unknown>;

/** A map's split, and any that are combined with it. */
export function splitsOf(split: FileSplit): FileSplit[] {
  return [split, ...(split.following ?? [])];
}

/** The bytes in all of {@link splitsOf}. */
export function sizeOfSplits(split: FileSplit): number {
  return splitsOf(split).reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
}

/** Reads the split through its input format, and updates the task's progress and counters. */
export async function* readSplit(task: MapTask): AsyncGenerator<Batch, void> {
  const totalBytes = sizeOfSplits(task.split);
  let earlierBytes = 0;
  for (const split of splitsOf(task.split)) {
    yield* readPart(task, split, (bytes) => (earlierBytes + bytes) / Math.max(1, totalBytes));
    earlierBytes += split.sizeBytes;
  }
}

/** @param progressAfter - The map's progress, once so many bytes of this split are mapped. */
async function* readPart(
  task: MapTask,
  split: FileSplit,
  progressAfter: (doneBytes: number) => number,
): AsyncGenerator<Batch, void> {
  const { local, reporter, access } = task;
  const format = task.source.input;
  const { file } = split;
  let readBytes = 0;
  let hasFileSystemFailed = false;
  // Reading continues past the split's end to finish its last record, but those bytes count for the next split.
  const ownBytes = (): number => Math.min(readBytes, split.sizeBytes);
  // One read may return the whole split, so progress counts the bytes that are mapped, not those read.
  let mappedBytes = 0;
  const doneBytes = (): number => mappedBytes + (ownBytes() - mappedBytes) * reporter.batchProgress;
  reporter.enter('MAP', () => progressAfter(doneBytes()));
  try {
    const batches = format.read({
      split,
      conf: local.conf,
      async *bytesFrom(offset) {
        try {
          for await (const chunk of readVersion(access, split, offset)) {
            readBytes += chunk.length;
            reporter.progress();
            yield chunk;
          }
        } catch (error) {
          hasFileSystemFailed = true;
          throw error;
        }
      },
      readFile: (other, offset) => readOtherFile(task, other, offset),
      skipped(offset) {
        reporter.count('MAP_SKIPPED_RECORDS', 1);
        reporter.report({ type: 'map.line-skipped', path: formatPath(file), offset });
      },
    });
    for await (const batch of batches) {
      yield batch;
      if (format.madeUpSplits) readBytes += batch.length;
      mappedBytes = ownBytes();
      reporter.batchProgress = 0;
    }
  } catch (error) {
    if (!isHowdahError(error))
      throw asJobCodeError(local.bundle, error, 'input', `on ${formatPath(file)}`);
    // A damaged replica may have a good copy on a node that is down, but bad content stays bad.
    const isPermanent = hasFileSystemFailed
      ? hasCode(error, 'PERMISSION_DENIED')
      : hasCode(error, 'BAD_RECORD', 'CORRUPT_DATA', 'INVALID_ARGUMENT', 'UNSUPPORTED');
    const code = isPermanent ? 'BAD_INPUT' : error.code;
    throw new HowdahError(code, `Could not read ${formatPath(file)}. ${error.message}`);
  }
  if (format.madeUpSplits) return;
  reporter.counters.get(counterGroups.input, 'BYTES_READ').increment(ownBytes());
  reporter.counters
    .get(counterGroups.fileSystem, `${file.scheme.toUpperCase()}_BYTES_READ`)
    .increment(ownBytes());
}

/** Reads a file that is not the split's. */
async function* readOtherFile(
  { access, reporter }: MapTask,
  other: VersionedFile,
  offset: number,
): AsyncGenerator<Uint8Array, void> {
  const name = `${other.file.scheme.toUpperCase()}_BYTES_READ`;
  for await (const chunk of readVersion(access, other, offset)) {
    reporter.counters.get(counterGroups.fileSystem, name).increment(chunk.length);
    reporter.progress();
    yield chunk;
  }
  await checkUnchanged(access, other);
}

/** Records `start` up to `end` of a batch. */
export function sliceBatch(batch: Batch, start: number, end: number): Batch {
  return {
    length: end - start,
    key: (i) => batch.key(start + i),
    value: (i) => batch.value(start + i),
    offset: (i) => batch.offset(start + i),
    raw: (i) => batch.raw(start + i),
    isBinary: batch.isBinary,
    columns: batch.columns,
  };
}
