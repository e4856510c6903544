import type { FileSplit } from '@howdah/contracts';
import type { RecordWriter } from '../formats/output-format.js';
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
  const batches = readSplit(task, split, input);
  reporter.count('MAP_INPUT_RECORDS', 0);

  await runHook(task, 'setupMap');
  if (spec.skipping)
    await mapSkipping(task, batches, loop, new Skipper(task, spec.skipping, files));
  else await loop.run(batches);
  await runHook(task, 'cleanupMap', emitter);
  await named.close();
  await out.close();
}

async function mapSkipping(
  { reporter }: Task,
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
        reporter.count('MAP_SKIPPED_RECORDS', 1);
        next++;
      } else {
        next = await skipper.announce(next, first + batch.length, ({ start, end }) =>
          loop.run([sliceBatch(batch, start - first, end - first)]),
        );
      }
    }
    await skipper.absolve();
  }
  await skipper.close();
}
