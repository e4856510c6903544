import { defineJob } from 'howdah';

/** Lists the words that follow each word. */
export default defineJob({
  *map(_offset, line) {
    const words = line.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
    for (const [index, next] of words.slice(1).entries()) {
      yield [words[index], next];
    }
  },
  *reduce(word, followers) {
    yield [word, [...new Set(followers)].sort().join(' ')];
  },
  reducers: 3,
});
