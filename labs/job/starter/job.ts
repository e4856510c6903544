import { defineJob } from 'howdah';

/** The times of a visit's first and last click, in seconds, and how many clicks it has. */
type Visit = readonly [start: number, end: number, clicks: number];

export default defineJob({
  *map(_offset, line): Iterable<[string, Visit]> {
    const [visitor = ''] = line.split('\t');
    // Step 1: this is not the click's visit yet.
    yield [visitor, [0, 0, 0]];
  },

  *reduce(visitor, visits): Iterable<[string, Visit]> {
    // Step 2: join the visits that are close together.
    for (const visit of visits) yield [visitor, visit];
  },
});
