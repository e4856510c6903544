import { defineJob } from '@howdah/job-api';
import { sum } from '../sum.js';
import { wordsOf } from '../words.js';

/** Counts how often each word occurs. */
export default defineJob({
  *map(_offset, line) {
    for (const word of wordsOf(line)) yield [word, 1];
  },
  combine: sum,
  reduce: sum,
});
