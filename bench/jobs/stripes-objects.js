// stripes.js with plain objects, which V8 is slow to make when their keys are ever new.
// It imports nothing, so that ../bare-loop.js can run it too.

function add(stripe, word, count) {
  // Every object inherits some words, such as "constructor".
  stripe[word] = (Object.hasOwn(stripe, word) ? stripe[word] : 0) + count;
}

function* merge(word, stripes) {
  const total = {};
  for (const stripe of stripes)
    for (const [next, count] of Object.entries(stripe)) add(total, next, count);
  yield [word, total];
}

export default {
  *map(_offset, line) {
    const words = line.match(/[^ \t\r\n\f]+/g) ?? [];
    for (const [i, word] of words.slice(0, -1).entries()) {
      const stripe = {};
      for (const next of words.slice(i + 1, i + 3)) add(stripe, next, 1);
      yield [word, stripe];
    }
  },
  combine: merge,
  reduce: merge,
};
