// Counts how often a word is followed by another, within two words. Most of its keys are distinct.
import { defineJob } from 'howdah';

function* sum(pair, counts) {
  let total = 0;
  for (const count of counts) total += count;
  yield [pair, total];
}

export default defineJob({
  *map(_offset, line) {
    const words = line.match(/[^ \t\r\n\f]+/g) ?? [];
    for (const [i, word] of words.entries())
      for (const next of words.slice(i + 1, i + 3)) yield [[word, next], 1];
  },
  combine: sum,
  reduce: sum,
});
