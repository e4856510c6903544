import { defineJob } from '@howdah/mr-core/api';
import { sum } from '../sum.js';

/** A word ends where Java's `StringTokenizer` ends one. `\S` would also end it at a no-break space. */
const WORD = /[^ \t\r\n\f]+/g;

/** Counts how often each word occurs. */
export default defineJob({
  *map(_offset, line) {
    for (const word of line.match(WORD) ?? []) yield [word, 1];
  },
  combine: sum,
  reduce: sum,
});
