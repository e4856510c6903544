// Turns a tiny input into a flood of distinct values, with no combiner to shrink it.
import { defineJob } from 'howdah';

export default defineJob({
  *map(_offset, line) {
    const { first, count, keys, valueBytes } = JSON.parse(line);
    for (let serial = first; serial < first + count; serial++) {
      yield [serial % keys, String(serial).padEnd(valueBytes, '.')];
    }
  },
  *reduce(key, values) {
    let [count, sum] = [0, 0];
    for (const value of values) {
      count++;
      sum += parseInt(value, 10);
    }
    yield [key, `${count} ${sum}`];
  },
});
