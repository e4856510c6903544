import type { Pair } from '@howdah/job-api';
import { identityReduce, type Job } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import type { KeyGroups } from '../sort/key-groups.js';
import { blame } from './blame.js';
import type { Emitter } from './emitter.js';
import { isPlainGeneratorFunction } from './generators.js';
import type { Task } from './task.js';

/**
 * Gives each key in turn to a reducer or a combiner, which `part` tells.
 * @param onKey - Told of each key that a runner takes, since its pairs may come much later.
 */
export async function reduceEachKey(
  { context, local, job }: Task,
  part: 'reduce' | 'combine',
  reducer: Job['reduce'],
  groups: KeyGroups,
  emitter: Emitter,
  onKey?: () => void,
): Promise<void> {
  try {
    if (reducer === identityReduce && keepsCodecs(job) && emitter.out.collectStored) {
      await passStored(groups, emitter);
    } else if (typeof reducer === 'function') {
      const isPlain = isPlainGeneratorFunction(reducer);
      while (groups.nextKey()) {
        const waiting = emitter.emit(reducer(groups.key(), groups.values(), context), isPlain);
        if (waiting) await waiting;
      }
    } else {
      for await (const pairs of reducer.run(eachGroup(groups, onKey), context))
        await emitter.emit(pairs);
    }
  } catch (error) {
    const place = typeof reducer === 'function' ? 'on' : 'at or before';
    throw blame(
      local.bundle,
      error,
      part,
      groups.keyCount > 0 ? `${place} the key ${show(groups.key())}` : 'before its first key',
    );
  }
}

function keepsCodecs({ mapOutputCodecs, outputCodecs }: Job): boolean {
  return mapOutputCodecs.key === outputCodecs.key && mapOutputCodecs.value === outputCodecs.value;
}

/** With no reduce to give them to, records go to the output without being decoded. */
async function passStored(groups: KeyGroups, emitter: Emitter): Promise<void> {
  while (groups.nextKey()) {
    const key = groups.storedKey();
    for (; groups.hasValue; groups.skipValue()) {
      const waiting = emitter.emitStored(key, groups.storedValue());
      if (waiting) await waiting;
    }
  }
}

function* eachGroup(
  groups: KeyGroups,
  onKey?: () => void,
): Iterable<Pair<unknown, Iterable<unknown>>> {
  while (groups.nextKey()) {
    onKey?.();
    yield [groups.key(), groups.values()];
  }
}
