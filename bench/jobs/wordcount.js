// Word count as a user would write it, with no declared codecs.
import { defineJob } from 'howdah';

function* sum(word, counts) {
  let total = 0;
  for (const count of counts) total += count;
  yield [word, total];
}

export default defineJob({
  *map(_offset, line) {
    for (const word of line.match(/[^ \t\r\n\f]+/g) ?? []) yield [word, 1];
  },
  combine: sum,
  reduce: sum,
});
