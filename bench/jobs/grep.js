// Counts the matches of a pattern. Its map does little, so reading the lines takes most of the time.
import { defineJob } from 'howdah';

function* sum(match, counts) {
  let total = 0;
  for (const count of counts) total += count;
  yield [match, total];
}

export default defineJob({
  map: (_offset, line) => (line.match(/aband[a-z]+/g) ?? []).map((match) => [match, 1]),
  combine: sum,
  reduce: sum,
});
