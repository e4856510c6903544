import { expect, test } from 'vitest';
import { Allocations } from '../src/allocations.js';
import { poolShares } from '../src/pool-shares.js';

const jobOf = (user, runnable) => ({
  user,
  conf: {},
  tasks: {
    map: { running: 1, runnable, slotsEach: 1 },
    reduce: { running: 0, runnable: 0, slotsEach: 1 },
  },
});

test('each pool is told its fair share, within its demand and its limits', () => {
  const allocations = new Allocations({ pools: { bob: { weight: 3 }, cy: { maxMaps: 2 } } });
  const jobs = [
    jobOf('dee', 0),
    jobOf('bob', 99),
    jobOf('ann', 50),
    jobOf('ann', 50),
    jobOf('cy', 99),
  ];
  const shares = poolShares(jobs, { map: 23, reduce: 5 }, allocations);
  expect(
    shares.map(({ name, jobs, slots }) => [name, jobs.length, Math.round(slots.map), slots.reduce]),
  ).toEqual([
    ['ann', 2, 5, 0],
    ['bob', 1, 15, 0],
    ['cy', 1, 2, 0],
    ['dee', 1, 1, 0],
  ]);
  expect(shares[2].terms).toBe('a pool of weight 1, at most 2 map slots');
});
