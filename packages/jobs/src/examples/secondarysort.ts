import { defineJob, hashPartition } from '@howdah/job-api';

/**
 * Reads lines of two numbers, and lists for each first number its second ones in order.
 *
 * The framework sorts keys, so the second number goes into the key too. `partition` and `group` then
 * look only at the first, and one call of `reduce` gets all its values, already sorted.
 */
export default defineJob({
  *map(_offset, line) {
    const numbers = line.match(/\S+/g)?.map(Number);
    if (!numbers) return;
    const [first = NaN, second = NaN, ...more] = numbers;
    if (!Number.isFinite(first) || !Number.isFinite(second) || more.length > 0)
      throw new Error('Each line must hold two numbers, with a space or a tab between them.');
    yield [[first, second], second];
  },
  partition: ([first], reducers) => hashPartition(first, reducers),
  group: ([a], [b]) => a - b,
  *reduce([first], seconds) {
    for (const second of seconds) yield [first, second];
  },
});
