// For each word, how often each other word follows it within two. A stripe is a Map.
import { defineJob } from 'howdah';

function* merge(word, stripes) {
  const total = new Map();
  for (const stripe of stripes)
    for (const [next, count] of stripe) total.set(next, (total.get(next) ?? 0) + count);
  yield [word, total];
}

export default defineJob({
  *map(_offset, line) {
    const words = line.match(/[^ \t\r\n\f]+/g) ?? [];
    for (const [i, word] of words.entries()) {
      const stripe = new Map();
      for (const next of words.slice(i + 1, i + 3)) stripe.set(next, (stripe.get(next) ?? 0) + 1);
      if (stripe.size > 0) yield [word, stripe];
    }
  },
  combine: merge,
  reduce: merge,
});
