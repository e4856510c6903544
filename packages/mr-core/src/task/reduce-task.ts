import { shuffle } from '../shuffle/shuffle.js';
import { KeyGroups } from '../sort/key-groups.js';
import { Merger, totalSize } from '../sort/merger.js';
import { Emitter } from './emitter.js';
import { runHook } from './hooks.js';
import { NamedOutputs } from './named-outputs.js';
import { reduceEachKey } from './reduce-loop.js';
import { Skipper } from './skipper.js';
import type { TaskFiles } from './task-files.js';
import type { Task } from './task.js';

/** Copies, merges and reduces one partition. Each of the three is a third of its progress. */
export async function runReduce(task: Task, files: TaskFiles): Promise<void> {
  const { job, spec, reporter, grouping } = task;
  // Before the shuffle, since the combiner runs there.
  await runHook(task, 'setupReduce');
  const merger = new Merger(task);
  const segments = await shuffle(task, merger);

  // The last merge is never written: it runs as the reducer asks for values.
  function openGroups(): KeyGroups {
    const records = merger.open(segments);
    reporter.enter('REDUCE', () => 1 - records.leftBytes() / Math.max(1, totalSize(segments)) / 3);
    return new KeyGroups(records, job.mapOutputCodecs, grouping, reporter);
  }
  const out = await files.open(job.output, job.outputCodecs);
  const named = new NamedOutputs(task, files);
  const emitter = new Emitter(
    out,
    reporter.frameworkCounter('REDUCE_OUTPUT_RECORDS'),
    named.collector,
  );
  const skipper = spec.skipping && new Skipper(task, spec.skipping, files);
  const isRehearsed = skipper && typeof job.reduce !== 'function';
  if (isRehearsed)
    await skipper.rehearse((dropped) => reduceRangeByRange(task, openGroups(), dropped, skipper));

  const groups = openGroups();
  if (isRehearsed) groups.isLeftOut = (key) => skipper.isBad(key);
  if (skipper && !isRehearsed) await reduceRangeByRange(task, groups, emitter, skipper);
  else await reduceEachKey(task, 'reduce', job.reduce, groups, emitter);
  await skipper?.close();
  if (skipper) reporter.count('REDUCE_SKIPPED_GROUPS', skipper.badAmong(groups.keyCount));
  await runHook(task, 'cleanupReduce', emitter);
  await named.close();
  await out.close();
  reporter.count('REDUCE_INPUT_GROUPS', groups.keyCount);
  reporter.count('REDUCE_INPUT_RECORDS', groups.valueCount);
}

async function reduceRangeByRange(
  task: Task,
  groups: KeyGroups,
  emitter: Emitter,
  skipper: Skipper,
): Promise<void> {
  while (groups.hasNextKey()) {
    if (skipper.isBad(groups.keyCount)) {
      groups.keyLimit = Infinity;
      groups.nextKey();
      for (const value of groups.values()) await skipper.keep(groups.key(), value);
    } else {
      await skipper.announce(groups.keyCount, Infinity, ({ end }) => {
        groups.keyLimit = end;
        return reduceEachKey(task, 'reduce', task.job.reduce, groups, emitter);
      });
    }
  }
  await skipper.absolve();
}
