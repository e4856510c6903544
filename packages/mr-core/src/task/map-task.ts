import type { FileSplit } from '@howdah/contracts';
import type { RecordWriter } from '@howdah/job-api';
import { withUnchangedInput } from '../input-version.js';
import { Emitter } from './emitter.js';
import { runHook } from './hooks.js';
import { MapLoop } from './map-loop.js';
import { NamedOutputs } from './named-outputs.js';
import { readSplit, sliceBatch, type Batch } from './read-split.js';
import { Skipper } from './skipper.js';
import type { TaskFiles } from './task-files.js';
import type { Task } from './task.js';

/** Maps each record of a split into `out`. */
export async function runMap(
  task: Task,
  split: FileSplit,
  out: RecordWriter,
  files: TaskFiles,
): Promise<void> {
  const { job, spec, reporter } = task;
  const { input, map } = job.sources.get(split.inputName)!;
  const named = new NamedOutputs(task, files);
  const emitter = new Emitter(
    out,
    reporter.frameworkCounter('MAP_OUTPUT_RECORDS'),
    named.collector,
  );
  const loop = new MapLoop(task, split, map, emitter);
  const read = (): AsyncIterable<Batch> => readSplit(task, split, input);
  const skipper = spec.skipping && new Skipper(task, spec.skipping, files);
  reporter.count('MAP_INPUT_RECORDS', 0);

  await runHook(task, 'setupMap');
  await withUnchangedInput(task.access, split, async () => {
    if (!skipper) return loop.run(read());
    if (typeof map === 'function') return mapRangeByRange(read(), loop, skipper);
    await skipper.rehearse((dropped) =>
      mapRangeByRange(read(), new MapLoop(task, split, map, dropped), skipper),
    );
    await loop.run(withoutBad(read(), skipper));
  });
  await skipper?.close();
  await runHook(task, 'cleanupMap', emitter);
  await named.close();
  await out.close();
}

async function mapRangeByRange(
  batches: AsyncIterable<Batch>,
  loop: MapLoop,
  skipper: Skipper,
): Promise<void> {
  let next = 0;
  for await (const batch of batches) {
    const first = next;
    while (next < first + batch.length) {
      if (skipper.isBad(next)) {
        await skipper.keep(batch.offset(next - first), batch.raw(next - first));
        next++;
      } else {
        next = await skipper.announce(next, first + batch.length, ({ start, end }) =>
          loop.run([sliceBatch(batch, start - first, end - first)]),
        );
      }
    }
    await skipper.absolve();
  }
}

async function* withoutBad(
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
