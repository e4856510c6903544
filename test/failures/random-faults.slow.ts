import { expect, test } from 'vitest';
import { expectToSurvive } from '../../packages/cluster/test/control/random-faults.js';

const SEEDS = Number(process.env.HOWDAH_SEEDS ?? 60);
const reached = new Set();

test.each(Array.from({ length: SEEDS }, (_, i) => 100 + i))(
  'jobs give their usual output under the faults of seed %i',
  async (seed) => {
    for (const { type } of await expectToSurvive(seed)) reached.add(type);
  },
);

test('those seeds reach each way of recovering', () => {
  const ways = [
    'tasktracker.lost',
    'map.output-lost',
    'shuffle.failed',
    'task.straggling',
    'job.resumed',
    'attempt.excused',
  ];
  expect([...reached]).toEqual(expect.arrayContaining(ways));
});
