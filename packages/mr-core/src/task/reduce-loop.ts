import type { Reducer } from '../job/definition.js';
import { show } from '../job/stack-trace.js';
import type { KeyGroups } from '../sort/key-groups.js';
import { blame } from './blame.js';
import type { Emitter } from './emitter.js';
import type { Task } from './task.js';

/** Calls a reducer or a combiner, which `name` tells, on each key in turn. */
export async function reduceEachKey(
  task: Task,
  name: 'reduce' | 'combine',
  reducer: Reducer<unknown, unknown, unknown, unknown>,
  groups: KeyGroups,
  emitter: Emitter,
): Promise<void> {
  const { context } = task;
  while (groups.nextKey()) {
    try {
      const waiting = emitter.emit(reducer(groups.key(), groups.values(), context));
      if (waiting) await waiting;
    } catch (error) {
      throw blame(task, error, `${name} failed on the key ${show(groups.key())}`);
    }
  }
}
