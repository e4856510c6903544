import { fair, fairShares } from '@howdah/scheduler-fair';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ModelJobTracker } from '../../conformance/src/scheduler/model/job-tracker.js';
import { fill } from '../../conformance/src/scheduler/profiles/common.js';

const PREEMPTING = { preemption: true, preemptionIntervalMs: 0, fairSharePreemptionTimeoutMs: 600 };
const cluster = (slots, pools) =>
  new ModelJobTracker(fair({ ...PREEMPTING, pools }), { nodes: 1, slots });
const kills = ({ heartbeats }) => heartbeats.flatMap(({ preempted }) => preempted).length;
const heldBy = (jobs) => jobs.map((job) => job.running().length * job.slotsEach);

/** Pool a fills the cluster with tasks that never end, and then the pools b, c and so on arrive. */
function crowdOut(slots, later, pools) {
  const model = cluster(slots, pools);
  const first = model.submit({ maps: 9, pool: 'a' });
  model.run(900);
  const rest = later.map((sketch, at) => model.submit({ maps: 9, pool: 'bcde'[at], ...sketch }));
  model.run(30_000);
  return { held: heldBy([first, ...rest]), kills: kills(model) };
}

test.each([
  { slots: 1, held: [1, 0], kills: 0 },
  { slots: 2, held: [1, 1], kills: 1 },
  { slots: 3, held: [2, 1], kills: 1 },
  { slots: 1, held: [1, 0, 0], kills: 0 },
  { slots: 2, held: [1, 1, 0], kills: 1 },
  { slots: 3, held: [1, 1, 1], kills: 2 },
  { slots: 3, held: [1, 1, 1, 0, 0], kills: 2 },
])('equal pools on $slots slots come to hold $held', ({ slots, held, kills }) => {
  const later = held.slice(1).map(() => ({}));
  expect(crowdOut(slots, later)).toEqual({ held, kills });
});

test.each([
  [3, { b: { weight: 2 } }, { held: [1, 2], kills: 2 }],
  [3, { a: { weight: 0.2 }, b: { weight: 0.1 } }, { held: [2, 1], kills: 1 }],
  [2, { a: { weight: 3 } }, { held: [2, 0], kills: 0 }],
  [1, { b: { minMaps: 1, minSharePreemptionTimeoutMs: 600 } }, { held: [0, 1], kills: 1 }],
  [1, { a: { minMaps: 1 } }, { held: [1, 0], kills: 0 }],
])('%i slots under %j end as %j', (slots, pools, end) => {
  expect(crowdOut(slots, [{}], pools)).toEqual(end);
});

test('a pool that wants one slot of many gets it', () => {
  expect(crowdOut(8, [{ maps: 1 }])).toEqual({ held: [7, 1], kills: 1 });
});

test('nothing is killed for a share that is too small for a task', () => {
  expect(crowdOut(2, [{ slotsEach: 2 }])).toEqual({ held: [2, 0], kills: 0 });
});

test.each([
  { share: 2, end: 1 },
  { share: 3, end: 3 },
])('a pool that holds one slot of a share of $share comes to hold $end', ({ share, end }) => {
  const model = cluster(3 * share, { a: { weight: 2 } });
  fill(model, [
    { maps: 3 * share - 1, pool: 'a' },
    { maps: 1, pool: 'b' },
  ]);
  const jobs = [...model.jobs, ...['a', 'b'].map((pool) => model.submit({ maps: 9, pool }))];
  model.run(30_000);
  expect(heldBy([jobs[1]])[0] + heldBy([jobs[3]])[0]).toBe(end);
});

test('a share that is a whole number is exactly that', () => {
  const claims = [0.7, 1.4, 2.1].map((weight) => ({ demand: 99, minShare: 0, weight }));
  expect(fairShares(claims, 6)).toEqual([1, 2, 3]);
  expect(fairShares(claims, 18)).toEqual([3, 6, 9]);
});

test('preemption always ends, with no pool left below half of a share of a slot or more', () => {
  const pool = fc.record({
    weight: fc.constantFrom(0.2, 1, 1, 3, 10),
    minMaps: fc.constantFrom(0, 0, 0, 1, 2),
    maps: fc.constantFrom(1, 2, 9),
    slotsEach: fc.constantFrom(1, 1, 1, 2),
    gapMs: fc.constantFrom(0, 300, 3000),
  });
  const pools = fc.array(pool, { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), pools, (slots, drawn) => {
      const terms = drawn.map(({ weight, minMaps }) => ({
        weight,
        minMaps,
        minSharePreemptionTimeoutMs: 900,
      }));
      const model = cluster(slots, { ...terms });
      const jobs = drawn.map(({ maps, slotsEach, gapMs }, at) => {
        model.run(gapMs);
        return model.submit({ maps, slotsEach: Math.min(slots, slotsEach), pool: String(at) });
      });
      model.run(15_000);
      const settled = kills(model);
      model.run(9000);
      expect(kills(model)).toBe(settled);

      const isPlain = drawn.every(({ minMaps, slotsEach }) => minMaps === 0 && slotsEach === 1);
      const claims = drawn.map(({ maps, weight }) => ({ demand: maps, minShare: 0, weight }));
      const held = heldBy(jobs);
      const starved = fairShares(claims, slots).filter((n, at) => n >= 1 && held[at] < n / 2);
      expect(isPlain ? starved : []).toEqual([]);
    }),
  );
});
