import { test } from 'vitest';
import { expectToSurvive } from './random-faults.js';

test.each([1, 2, 3])(
  'jobs give their usual output under the faults of seed %i (MR-27)',
  async (seed) => {
    await expectToSurvive(seed);
  },
);
