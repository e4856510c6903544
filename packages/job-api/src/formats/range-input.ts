import { MAX_TASKS, HowdahError } from '@howdah/contracts';
import type { InputFormat } from './input-format.js';

const BATCH_RECORDS = 4096;

/**
 * The numbers from 0 up to `count` as keys, shared evenly among `maps` tasks. It is for a job that
 * makes its own data, and so is given no input paths.
 * @throws `INVALID_JOB`
 */
export function rangeInput(count: number, maps: number): InputFormat<number, null> {
  if (
    !Number.isSafeInteger(count) ||
    count < 0 ||
    !Number.isInteger(maps) ||
    maps < 1 ||
    maps > MAX_TASKS
  ) {
    throw new HowdahError(
      'INVALID_JOB',
      `A range needs a whole count and 1 to ${MAX_TASKS} maps, not ${count} and ${maps}.`,
    );
  }
  const startOf = (map: number): number => Number((BigInt(count) * BigInt(map)) / BigInt(maps));
  return {
    isSplittable: () => true,
    madeUpSplits: () =>
      Array.from({ length: maps }, (_, map) => ({
        offset: startOf(map),
        sizeBytes: startOf(map + 1) - startOf(map),
      })),
    async *read({ split }) {
      const end = split.offset + split.sizeBytes;
      for (let first = split.offset; first < end; first += BATCH_RECORDS) {
        const number = (index: number): number => first + index;
        yield {
          length: Math.min(BATCH_RECORDS, end - first),
          key: number,
          value: () => null,
          offset: number,
          raw: number,
        };
      }
    },
  };
}
