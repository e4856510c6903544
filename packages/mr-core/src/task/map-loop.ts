import type { FileSplit } from '@howdah/contracts';
import { LARGE_BYTES, readUtf8 } from '@howdah/io';
import { pullEach } from '@howdah/flow';
import { lastValueFrom } from 'rxjs';
import type { Mapper } from '@howdah/job-api';
import { identityMap, type Source } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import { formatPath } from '../paths.js';
import { blame } from './blame.js';
import type { Emitter } from './emitter.js';
import { isPlainGeneratorFunction } from './generators.js';
import type { Batch } from './read-split.js';
import type { Task } from './task.js';

/** Gives records to a job's map, one batch in flight at a time. */
export class MapLoop {
  private readonly isMapPlain: boolean;

  constructor(
    private readonly task: Task,
    private readonly split: FileSplit,
    private readonly map: Source['map'],
    private readonly emitter: Emitter,
  ) {
    this.isMapPlain = isPlainGeneratorFunction(map);
  }

  /** Maps all of `batches`. */
  async run(batches: AsyncIterable<Batch> | Iterable<Batch>): Promise<void> {
    const { map, task, emitter } = this;
    if (typeof map === 'function') {
      const mapped$ = pullEach(this.counted(batches), (batch) => this.mapBatch(map, batch));
      return lastValueFrom(mapped$, { defaultValue: undefined });
    }
    try {
      for await (const pairs of map.run(this.counted(batches), task.context))
        await emitter.emit(pairs);
    } catch (error) {
      throw blame(task.local.bundle, error, 'map', `on ${formatPath(this.split.file)}`);
    }
  }

  private async *counted(
    batches: AsyncIterable<Batch> | Iterable<Batch>,
  ): AsyncGenerator<Batch, void> {
    for await (const batch of batches) {
      this.task.reporter.count('MAP_INPUT_RECORDS', batch.length);
      if (opensWithLargeRecord(batch)) await this.emitter.out.releaseMemory?.();
      yield batch;
    }
  }

  private async mapBatch(
    map: Mapper<unknown, unknown, unknown, unknown>,
    batch: Batch,
  ): Promise<void> {
    const { emitter, isMapPlain } = this;
    const { context, reporter, local } = this.task;
    // With no map to give them to, bytes go from the input to the buffer as they are.
    const passesBytes = Boolean(
      map === identityMap && batch.keySlice && batch.valueSlice && emitter.out.collectBytes,
    );
    for (let i = 0; i < batch.length; i++) {
      try {
        const waiting = passesBytes
          ? emitter.emitBytes(batch.keySlice!(i), batch.valueSlice!(i))
          : emitter.emit(map(batch.key(i), batch.value(i), context), isMapPlain);
        if (waiting) await waiting;
      } catch (error) {
        const place = `on the record at offset ${batch.offset(i)} of ${formatPath(this.split.file)}`;
        const columns = batch.columns === undefined ? '' : `\n  Columns: ${batch.columns}`;
        const record = `\n  Record: ${showRecord(readableRecord(batch, i))}`;
        throw blame(local.bundle, error, 'map', place + record + columns);
      }
      reporter.shareOfBatch = (i + 1) / batch.length;
      reporter.tick();
    }
  }
}

/** A line that runs over several chunks is always the first of its batch. */
function opensWithLargeRecord(batch: Batch): boolean {
  // A job's own format in JavaScript may have left `raw` out.
  const raw = batch.length > 0 && batch.raw?.(0);
  return raw instanceof Uint8Array && raw.length >= LARGE_BYTES;
}

function readableRecord(batch: Batch, index: number): unknown {
  try {
    if (batch.isBinary) return [batch.key(index), batch.value(index)];
  } catch {
    // That it cannot be decoded is the failure, so its bytes are shown.
  }
  return batch.raw(index);
}

/** A record as it was stored, short and on one line, for a message. */
export function showRecord(raw: unknown): string {
  try {
    return show(raw instanceof Uint8Array ? readUtf8(raw) : raw);
  } catch {
    return show(raw);
  }
}
