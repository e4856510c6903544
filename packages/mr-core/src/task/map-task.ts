import { HowdahError, isHowdahError, type FileSplit } from '@howdah/contracts';
import { readUtf8 } from '@howdah/io';
import { pullEach } from '@howdah/rpc';
import { lastValueFrom } from 'rxjs';
import { counterGroups } from '../counters.js';
import type { RecordBatch } from '../formats/input-format.js';
import type { RecordWriter } from '../formats/output-format.js';
import { show } from '../job/stack-trace.js';
import { fileSystemOf, formatPath } from '../paths.js';
import { blame } from './blame.js';
import { Emitter } from './emitter.js';
import type { Task } from './task.js';

type Batch = RecordBatch<unknown, unknown>;

/** Maps each record of a split into `out`, one batch in flight at a time. */
export async function runMap(task: Task, split: FileSplit, out: RecordWriter): Promise<void> {
  const emitter = new Emitter(out, task.reporter.frameworkCounter('MAP_OUTPUT_RECORDS'));
  const mapped$ = pullEach(readSplit(task, split), (batch) =>
    mapBatch(task, split, batch, emitter),
  );
  await lastValueFrom(mapped$, { defaultValue: undefined });
  await out.close();
}

async function mapBatch(
  task: Task,
  split: FileSplit,
  batch: Batch,
  emitter: Emitter,
): Promise<void> {
  const { job, context, reporter } = task;
  const { map } = job;
  for (let i = 0; i < batch.length; i++) {
    try {
      const waiting = emitter.emit(map(batch.key(i), batch.value(i), context));
      if (waiting) await waiting;
    } catch (error) {
      const place = `the record at offset ${batch.offset(i)} of ${formatPath(split.file)}`;
      throw blame(task, error, `map failed on ${place}\n  Record: ${showRecord(batch, i)}`);
    }
    reporter.tick();
  }
  reporter.count('MAP_INPUT_RECORDS', batch.length);
}

function showRecord(batch: Batch, index: number): string {
  const raw = batch.raw(index);
  try {
    return show(raw instanceof Uint8Array ? readUtf8(raw) : raw);
  } catch {
    return show(raw);
  }
}

/** The split's records, with the counters and the progress that reading them brings. */
async function* readSplit(task: Task, split: FileSplit): AsyncGenerator<Batch, void> {
  const { job, local, reporter, access } = task;
  const { file } = split;
  const fileSystem = fileSystemOf(access, file);
  let readBytes = 0;
  // Reading runs on past the split's end, to finish its last record, but that is another's share.
  const ownBytes = (): number => Math.min(readBytes, split.sizeBytes);
  reporter.enter('MAP', () => ownBytes() / Math.max(1, split.sizeBytes));
  try {
    yield* job.input.read({
      split,
      conf: local.conf,
      async *bytesFrom(offset) {
        for await (const chunk of fileSystem.read(file.path, { offset })) {
          readBytes += chunk.length;
          reporter.progress();
          yield chunk;
        }
      },
      skipped(offset) {
        reporter.count('MAP_SKIPPED_RECORDS', 1);
        reporter.report({ type: 'map.line-skipped', path: formatPath(file), offset });
      },
    });
  } catch (error) {
    const place = `Could not read ${formatPath(file)}`;
    if (isHowdahError(error)) throw new HowdahError(error.code, `${place}. ${error.message}`);
    throw blame(task, error, place);
  }
  reporter.counters.get(counterGroups.input, 'BYTES_READ').increment(ownBytes());
  const name = `${file.scheme.toUpperCase()}_BYTES_READ`;
  reporter.counters.get(counterGroups.fileSystem, name).increment(ownBytes());
}
