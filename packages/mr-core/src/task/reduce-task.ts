import type { RecordWriter } from '../formats/output-format.js';
import { shuffle } from '../shuffle/shuffle.js';
import { KeyGroups } from '../sort/key-groups.js';
import { Merger, totalSize } from '../sort/merger.js';
import { Emitter } from './emitter.js';
import { reduceEachKey } from './reduce-loop.js';
import type { Task } from './task.js';

/** Copies, merges and reduces one partition. Each of the three is a third of its progress. */
export async function runReduce(
  task: Task,
  openOutput: () => Promise<RecordWriter>,
): Promise<void> {
  const { job, reporter } = task;
  const merger = new Merger(task);
  const segments = await shuffle(task, merger);

  // The last merge is never written: it runs as the reducer asks for values.
  const records = merger.open(segments);
  const groups = new KeyGroups(records, job.mapOutputCodecs, reporter);
  reporter.enter('REDUCE', () => 1 - records.leftBytes() / totalSize(segments) / 3);
  const out = await openOutput();
  const emitter = new Emitter(out, reporter.frameworkCounter('REDUCE_OUTPUT_RECORDS'));
  await reduceEachKey(task, 'reduce', job.reduce, groups, emitter);
  await out.close();
  reporter.count('REDUCE_INPUT_GROUPS', groups.keyCount);
  reporter.count('REDUCE_INPUT_RECORDS', groups.valueCount);
}
