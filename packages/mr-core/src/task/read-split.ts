import { hasCode, HowdahError, isHowdahError, type FileSplit } from '@howdah/contracts';
import { counterGroups } from '../counters.js';
import type { InputFormat, RecordBatch } from '@howdah/job-api';
import { readVersion } from '../input-version.js';
import { formatPath } from '../paths.js';
import { blame } from './blame.js';
import type { Task } from './task.js';

/** Some records of any type. */
export type Batch = RecordBatch<unknown, unknown>;

/** A split's records, with the counters and the progress that reading them brings. */
export async function* readSplit(
  task: Task,
  split: FileSplit,
  format: InputFormat<unknown, unknown>,
): AsyncGenerator<Batch, void> {
  const { local, reporter, access } = task;
  const { file } = split;
  let readBytes = 0;
  let hasFileSystemFailed = false;
  // Reading runs on past the split's end, to finish its last record, but that is another's share.
  const ownBytes = (): number => Math.min(readBytes, split.sizeBytes);
  // One read may bring a whole split, and a slow map must not seem done for that.
  let mappedBytes = 0;
  const doneBytes = (): number => mappedBytes + (ownBytes() - mappedBytes) * reporter.shareOfBatch;
  reporter.enter('MAP', () => doneBytes() / Math.max(1, split.sizeBytes));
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
      skipped(offset) {
        reporter.count('MAP_SKIPPED_RECORDS', 1);
        reporter.report({ type: 'map.line-skipped', path: formatPath(file), offset });
      },
    });
    for await (const batch of batches) {
      yield batch;
      if (format.madeUpSplits) readBytes += batch.length;
      mappedBytes = ownBytes();
      reporter.shareOfBatch = 0;
    }
  } catch (error) {
    if (!isHowdahError(error)) throw blame(local.bundle, error, 'input', `on ${formatPath(file)}`);
    // A damaged replica may have a good copy on a node that is away, but bad content stays bad.
    const isLasting = hasFileSystemFailed
      ? hasCode(error, 'PERMISSION_DENIED')
      : hasCode(error, 'BAD_RECORD', 'CORRUPT_DATA', 'INVALID_ARGUMENT', 'UNSUPPORTED');
    const code = isLasting ? 'BAD_INPUT' : error.code;
    throw new HowdahError(code, `Could not read ${formatPath(file)}. ${error.message}`);
  }
  if (format.madeUpSplits) return;
  reporter.counters.get(counterGroups.input, 'BYTES_READ').increment(ownBytes());
  reporter.counters
    .get(counterGroups.fileSystem, `${file.scheme.toUpperCase()}_BYTES_READ`)
    .increment(ownBytes());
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
