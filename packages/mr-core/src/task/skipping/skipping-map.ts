import type { Emitter } from '../emitter.js';
import { mapBatches, type MapStep } from '../map-task.js';
import { readSplit, sliceBatch, type Batch } from '../read-split.js';
import type { MapTask } from '../task.js';
import type { Skipper } from './skipper.js';

/** The main step of a map task in skipping mode. It numbers the split's records from 0. */
export function skippingMap(skipper: Skipper): MapStep {
  return async (task, emitter) => {
    if (typeof task.source.map === 'function') {
      await mapRangeByRange(task, emitter, skipper);
    } else {
      await skipper.dryRun((discard) => mapRangeByRange(task, discard, skipper));
      await mapBatches(task, withoutBadRecords(readSplit(task), skipper), emitter);
    }
    await skipper.close();
  };
}

async function mapRangeByRange(task: MapTask, emitter: Emitter, skipper: Skipper): Promise<void> {
  let next = 0;
  for await (const batch of readSplit(task)) {
    const first = next;
    while (next < first + batch.length) {
      if (skipper.isBad(next)) {
        await skipper.save(batch.offset(next - first), batch.raw(next - first));
        next++;
      } else {
        next = await skipper.runRange(next, first + batch.length, ({ start, end }) =>
          mapBatches(task, [sliceBatch(batch, start - first, end - first)], emitter),
        );
      }
    }
    await skipper.clearRange();
  }
}

async function* withoutBadRecords(
  batches: AsyncIterable<Batch>,
  skipper: Skipper,
): AsyncGenerator<Batch, void> {
  let first = 0;
  for await (const batch of batches) {
    for (let start = 0, end = 0; start < batch.length; start = ++end) {
      while (end < batch.length && !skipper.isBad(first + end)) end++;
      if (end > start) yield sliceBatch(batch, start, end);
    }
    first += batch.length;
  }
}
