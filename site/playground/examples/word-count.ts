import { defineJob } from 'howdah';

function* sum(word: string, counts: Iterable<number>) {
  let total = 0;
  for (const count of counts) total += count;
  yield [word, total] as const;
}

/** Counts how often each word occurs. */
export default defineJob({
  *map(_offset, line) {
    const words = line.toLowerCase().match(/[\p{L}\p{M}]+/gu);
    for (const word of words ?? []) yield [word, 1];
  },
  combine: sum,
  reduce: sum,
  reducers: 3,
});
