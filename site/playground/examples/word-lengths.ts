import { defineJob } from 'howdah';

/** Draws how many different words there are of each length. */
export default defineJob({
  *map(_offset, line) {
    const words = line.toLowerCase().match(/[\p{L}\p{M}]+/gu);
    for (const word of words ?? []) yield [[...word].length, word];
  },
  // With one reducer, the output is sorted as a whole.
  *reduce(length, words) {
    yield [length, '#'.repeat(new Set(words).size)];
  },
  reducers: 1,
});
