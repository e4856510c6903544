/*
 * A job with no `map` or no `reduce`, such as a sort, would decode each record only to encode it
 * again. Where the formats allow it, these functions move the bytes instead. The result is the same.
 * Without them, the benchmark's sort takes 35% longer.
 */
import { identityMap, identityReduce, type Job } from '../../job/job.js';
import { FastKeyGroups } from '../../sort/fast/key-groups.js';
import type { Emitter } from '../emitter.js';
import type { Batch } from '../read-split.js';

/** Whether {@link passInput} can take the place of `map` for the records of `batch`. */
export function canPassInput(map: unknown, batch: Batch, { out }: Emitter): boolean {
  return Boolean(map === identityMap && batch.keySlice && batch.valueSlice && out.collectBytes);
}

/** Emits an input record as it is. It returns a promise only if it has to wait. */
export function passInput(
  batch: Batch,
  index: number,
  emitter: Emitter,
): Promise<void> | undefined {
  emitter.out.collectBytes!(batch.keySlice!(index), batch.valueSlice!(index));
  return emitter.countAndDrain();
}

/** Whether {@link passGroups} can take the place of `reducer`. */
export function canPassGroups(
  groups: object,
  reducer: unknown,
  { mapOutputCodecs, outputCodecs }: Job,
  { out }: Emitter,
): groups is FastKeyGroups {
  return (
    reducer === identityReduce &&
    groups instanceof FastKeyGroups &&
    mapOutputCodecs.key === outputCodecs.key &&
    mapOutputCodecs.value === outputCodecs.value &&
    out.collectStored !== undefined
  );
}

/** Emits every value of every key, without decoding either. */
export async function passGroups(groups: FastKeyGroups, emitter: Emitter): Promise<void> {
  while (groups.nextKey()) {
    const key = groups.storedKey();
    for (; groups.hasValue; groups.skipValue()) {
      emitter.out.collectStored!(key, groups.storedValue());
      const waiting = emitter.countAndDrain();
      if (waiting) await waiting;
    }
  }
}
