import type { Pair } from '@howdah/job-api';
import type { Job } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import { shuffle } from '../shuffle/shuffle.js';
import { Merger, totalSize } from '../sort/merger.js';
import type { KeyGroups } from '../sort/sorter.js';
import { Emitter } from './emitter.js';
import { canPassGroups, passGroups } from './fast/pass-through.js';
import { runHook } from './hooks.js';
import { asJobCodeError } from './job-code-errors.js';
import { NamedOutputs } from './named-outputs.js';
import type { TaskFiles } from './task-files.js';
import type { Task } from './task.js';

/**
 * The main step of a reduce task, which gives each key to the job's `reduce`.
 * @param openGroups - Starts the last merge, from its first key.
 * @returns The groups that it has read, for the task's counters.
 */
export type ReduceStep = (
  task: Task,
  openGroups: () => KeyGroups,
  emitter: Emitter,
) => Promise<KeyGroups>;

/** The part of {@link KeyGroups} that a loop over the keys needs. */
export type Keys = Pick<KeyGroups, 'keyCount' | 'nextKey' | 'key' | 'values'>;

/**
 * Runs a reduce task. Copying, merging and reducing are each a third of its progress.
 *
 * ```text
 * map outputs -> shuffle -> segments -> last merge -> key groups -> reduce -> part file
 * ```
 */
export async function runReduce(
  task: Task,
  files: TaskFiles,
  reduceStep: ReduceStep = reducePartition,
): Promise<void> {
  const { job, reporter, sorter, grouping } = task;
  // Before the shuffle, since the combiner runs there.
  await runHook(task, 'setupReduce');
  const merger = new Merger(task);
  const segments = await shuffle(task, merger);

  // The last merge is never written: it runs as the reducer asks for values.
  function openGroups(): KeyGroups {
    const records = merger.open(segments);
    const totalBytes = Math.max(1, totalSize(segments));
    reporter.enter('REDUCE', () => 1 - records.remainingBytes() / totalBytes / 3);
    return sorter.group(records, { codecs: job.mapOutputCodecs, grouping, progress: reporter });
  }
  const out = await files.open(job.output, job.outputCodecs);
  const named = new NamedOutputs(task, files);
  const outputRecords = reporter.frameworkCounter('REDUCE_OUTPUT_RECORDS');
  const emitter = new Emitter(out, outputRecords, named.collector);

  const groups = await reduceStep(task, openGroups, emitter);
  await runHook(task, 'cleanupReduce', emitter);
  await named.close();
  await out.close();
  reporter.count('REDUCE_INPUT_GROUPS', groups.keyCount);
  reporter.count('REDUCE_INPUT_RECORDS', groups.valueCount);
}

const reducePartition: ReduceStep = async (task, openGroups, emitter) => {
  const groups = openGroups();
  await reduceEachKey(task, 'reduce', task.job.reduce, groups, emitter);
  return groups;
};

/**
 * Calls a reducer, or a combiner, once for each key.
 * @param part - Which of the two it is, for error messages.
 */
export async function reduceEachKey(
  { context, local, job }: Task,
  part: 'reduce' | 'combine',
  reducer: Job['reduce'],
  keys: Keys,
  emitter: Emitter,
): Promise<void> {
  try {
    if (typeof reducer !== 'function') {
      // A runner, such as a Streaming script, takes the whole input and has its own loop.
      for await (const pairs of reducer.run(eachGroup(keys), context)) await emitter.emit(pairs);
    } else if (canPassGroups(keys, reducer, job, emitter)) {
      await passGroups(keys, emitter);
    } else {
      while (keys.nextKey()) {
        const waiting = emitter.emit(reducer(keys.key(), keys.values(), context));
        if (waiting) await waiting;
      }
    }
  } catch (error) {
    const relation = typeof reducer === 'function' ? 'on' : 'at or before';
    const place =
      keys.keyCount > 0 ? `${relation} the key ${show(keys.key())}` : 'before its first key';
    throw asJobCodeError(local.bundle, error, part, place);
  }
}

function* eachGroup(keys: Keys): Iterable<Pair<unknown, Iterable<unknown>>> {
  while (keys.nextKey()) yield [keys.key(), keys.values()];
}
