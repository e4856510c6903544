import { defineJob } from 'howdah';

/** Finds lines. With no reduce, there is no shuffle. */
export default defineJob({
  *map(offset, line) {
    if (/elephant/i.test(line)) yield [offset, line];
  },
});
