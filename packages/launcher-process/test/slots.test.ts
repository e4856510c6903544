import { expect, test } from 'vitest';
import { defaultSlots } from '@howdah/launcher-process';

test.each([
  { cores: 8, gib: 32, trackers: 1, each: 8 },
  { cores: 8, gib: 4, trackers: 1, each: 2 },
  { cores: 12, gib: 32, trackers: 3, each: 4 },
  { cores: 1, gib: 1, trackers: 3, each: 1 },
])(
  '$cores cores and $gib GiB give each of $trackers trackers $each slots',
  ({ cores, gib, trackers, each }) => {
    expect(defaultSlots(trackers, { cores, memoryBytes: gib * 2 ** 30 })).toEqual({
      map: each,
      reduce: each,
    });
  },
);
