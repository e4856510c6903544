// This job cannot be inferred. Each error must say what to do.
import { defineJob } from 'howdah';

export default defineJob({
  *reduce(word, counts) {
    let total = 0;
    for (const count of counts) total += count;
    yield [word.toUpperCase(), total];
  },
  *map(_offset, line) {
    for (const word of line.split(' ')) yield [word, 1];
  },
});
