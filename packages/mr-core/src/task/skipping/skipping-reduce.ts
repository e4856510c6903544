import type { KeyGroups } from '../../sort/sorter.js';
import type { Emitter } from '../emitter.js';
import { reduceEachKey, type Keys, type ReduceStep } from '../reduce-task.js';
import type { Task } from '../task.js';
import type { Skipper } from './skipper.js';

/** The main step of a reduce task in skipping mode. It numbers the keys from 0, and skips whole keys. */
export function skippingReduce(skipper: Skipper): ReduceStep {
  return async (task, openGroups, emitter) => {
    const { reduce } = task.job;
    const isRunner = typeof reduce !== 'function';
    if (isRunner)
      await skipper.dryRun((discard) => reduceRangeByRange(task, openGroups(), discard, skipper));

    const groups = openGroups();
    if (isRunner)
      await reduceEachKey(task, 'reduce', reduce, withoutBadKeys(groups, skipper), emitter);
    else await reduceRangeByRange(task, groups, emitter, skipper);
    await skipper.close();
    task.reporter.count('REDUCE_SKIPPED_GROUPS', skipper.countBad(groups.keyCount));
    return groups;
  };
}

async function reduceRangeByRange(
  task: Task,
  groups: KeyGroups,
  emitter: Emitter,
  skipper: Skipper,
): Promise<void> {
  while (groups.hasNextKey()) {
    if (skipper.isBad(groups.keyCount)) {
      groups.nextKey();
      for (const value of groups.values()) await skipper.save(groups.key(), value);
    } else {
      await skipper.runRange(groups.keyCount, Infinity, ({ end }) =>
        reduceEachKey(task, 'reduce', task.job.reduce, keysBefore(groups, end), emitter),
      );
    }
  }
  await skipper.clearRange();
}

/** The keys from the next one on, whose numbers are below `end`. */
function keysBefore(groups: KeyGroups, end: number): Keys {
  return withNextKey(
    groups,
    () => groups.hasNextKey() && groups.keyCount < end && groups.nextKey(),
  );
}

function withoutBadKeys(groups: KeyGroups, skipper: Skipper): Keys {
  return withNextKey(groups, () => {
    while (groups.nextKey()) if (!skipper.isBad(groups.keyCount - 1)) return true;
    return false;
  });
}

function withNextKey(groups: KeyGroups, nextKey: () => boolean): Keys {
  return {
    nextKey,
    get keyCount() {
      return groups.keyCount;
    },
    key: () => groups.key(),
    values: () => groups.values(),
  };
}
