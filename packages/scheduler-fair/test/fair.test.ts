import { fair, fairShares } from '@howdah/scheduler-fair';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ModelJobTracker } from '../../conformance/src/scheduler/model/job-tracker.js';
import { fill } from '../../conformance/src/scheduler/profiles/common.js';

const cluster = (options, nodes = 10, slots = 10) =>
  new ModelJobTracker(fair(options), { nodes, slots });
const victims = ({ heartbeats }) => heartbeats.flatMap(({ preempted }) => preempted);
const reasons = ({ heartbeats }) =>
  heartbeats.flatMap(({ decisions }) => decisions.map(({ reason }) => reason));

describe.each([
  { demands: [100, 100, 100], shares: [33.33, 33.33, 33.33], filled: [34, 33, 33] },
  { demands: [10, 100, 100], shares: [10, 45, 45] },
  { demands: [100, 100, 100], weights: [1, 2, 1], shares: [25, 50, 25] },
  { demands: [100, 100, 100], minimums: [60, 0, 0], shares: [60, 20, 20] },
  { demands: [100, 100], minimums: [20, 0], shares: [50, 50] },
  { demands: [46, 18, 28, 16], minimums: [50, 10, 25, 15], shares: [46, 14, 25, 15] },
  { demands: [10, 20], weights: [1, 3], shares: [10, 20] },
  { demands: [100, 100, 100], minimums: [90, 60, 0], shares: [90, 60, 0], filled: [60, 40, 0] },
])('100 slots, demands $demands, minimums $minimums, weights $weights', (row) => {
  const { demands, minimums = [], weights = [], shares, filled = shares } = row;
  const claims = demands.map((demand, at) => ({
    demand,
    minShare: minimums[at] ?? 0,
    weight: weights[at] ?? 1,
  }));

  test('give these shares', () => {
    expect(fairShares(claims, 100)).toEqual(shares.map((share) => expect.closeTo(share, 2)));
  });

  test('fill an empty cluster so', () => {
    const pools = { ...claims.map(({ minShare, weight }) => ({ minMaps: minShare, weight })) };
    const jobs = demands.map((maps, at) => ({ maps, pool: String(at) }));
    expect(fill(cluster({ pools }), jobs)).toEqual(filled);
  });
});

test('any shares keep their bounds, use the slots, and grow with slots and weight', () => {
  const claim = fc.record({
    demand: fc.nat(100),
    minShare: fc.nat(30),
    weight: fc.constantFrom(0.01, 0.5, 1, 3, 1000),
  });
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  fc.assert(
    fc.property(fc.array(claim, { minLength: 1, maxLength: 6 }), fc.nat(200), (claims, slots) => {
      const shares = fairShares(claims, slots);
      const floors = claims.map(({ minShare, demand }) => Math.min(minShare, demand));
      const wanted = Math.min(slots, sum(claims.map(({ demand }) => demand)));
      expect(sum(shares)).toBeCloseTo(Math.max(wanted, sum(floors)), 2);
      const [more, reversed] = [
        fairShares(claims, slots + 7),
        fairShares(claims.toReversed(), slots),
      ];
      for (const [at, share] of shares.entries()) {
        expect(share >= floors[at] && share <= claims[at].demand).toBe(true);
        expect(more[at]).toBeGreaterThan(share - 0.01);
        expect(reversed.at(-1 - at)).toBeCloseTo(share, 2);
      }
      const heavier = claims.with(0, { ...claims[0], weight: 2 * claims[0].weight });
      expect(fairShares(heavier, slots)[0]).toBeGreaterThan(shares[0] - 0.01);
    }),
  );
});

describe('preemption', () => {
  function crowdedOut(minMaps) {
    const pools = { bob: { minMaps, minSharePreemptionTimeoutMs: 3000 } };
    const timing = { preemptionIntervalMs: 600, fairSharePreemptionTimeoutMs: 9000 };
    const model = cluster({ preemption: true, pools, ...timing });
    fill(model, [{ maps: 100 }]);
    model.submit({ maps: 80, user: 'bob' });
    model.run(7500);
    const forMinimum = victims(model).length;
    model.run(15_000);
    return { model, kills: [forMinimum, victims(model).length - forMinimum] };
  }

  test('kills 20 for a minimum of 20, and 30 more since that is under half the share', () => {
    const { model, kills } = crowdedOut(20);
    expect(kills).toEqual([20, 30]);
    expect(reasons(model)).toContain(
      'pool ann holds 100 map slots, above its share of 50, and pool bob starved too long',
    );
  });

  test('kills only 30 for a minimum of 30', () => expect(crowdedOut(30).kills).toEqual([30, 0]));

  test('frees the whole deficit on a heartbeat that also launches a task', () => {
    const pools = { bob: { minMaps: 5, minSharePreemptionTimeoutMs: 600 } };
    const model = cluster({ preemption: true, pools }, 1, 10);
    model.submit({ maps: 9 });
    model.submit({ maps: 1, taskMs: 900 });
    model.heartbeat(1);
    model.submit({ maps: 5, user: 'bob' });
    model.run(900);
    const { launched, preempted } = model.heartbeat(1);
    expect([launched.length, preempted.length]).toEqual([1, 4]);
  });

  test('ends, though the preempted pools are left with less than a slot each', () => {
    const timing = { preemptionIntervalMs: 0, fairSharePreemptionTimeoutMs: 600 };
    const model = cluster({ preemption: true, pools: { big: { weight: 6 } }, ...timing }, 1, 4);
    fill(
      model,
      ['a', 'b', 'c', 'd'].map((user) => ({ maps: 9, user })),
    );
    const big = model.submit({ maps: 9, user: 'big' });
    model.run(60_000);
    expect([victims(model).length, big.attempts.size > 0]).toEqual([2, true]);
  });

  test('lets an overdue pool skip its wait for locality', () => {
    const pools = { ann: { minMaps: 1, minSharePreemptionTimeoutMs: 600 } };
    const model = cluster({ preemption: true, pools, nodeDelayMs: 60_000 }, 1, 1);
    expect(fill(model, [{ maps: 1, inputOn: 2 }])).toEqual([1]);
  });
});

describe('delay scheduling', () => {
  const startsOf = ({ heartbeats }) =>
    heartbeats.flatMap(({ launched, elapsedMs }) => launched.map(() => elapsedMs));
  const delays = { nodeDelayMs: 900, rackDelayMs: 1500 };

  test('delays a small job for under a second by default', () => {
    const model = cluster(undefined, 1, 1);
    fill(model, [{ maps: 1, inputOn: 2 }]);
    expect(startsOf(model)).toEqual([900]);
    expect(reasons(model)[0]).toMatch(/its input is on another rack, after a wait of 900 ms$/);
  });

  test.each([
    ['rack-local', 3, [900, 900, 900]],
    ['off-switch', 2, [2400, 2400, 2400]],
  ])('does not wait again once it has gone %s', (_, inputOn, starts) => {
    const model = cluster(delays, 1, 3);
    fill(model, [{ maps: 3, inputOn }]);
    expect(startsOf(model)).toEqual(starts);
  });

  test('after a rack-local map, waits only the rack delay to go off-switch', () => {
    const model = cluster(delays, 2, 1);
    fill(model, [{ maps: 2, inputOn: 3 }]);
    expect(startsOf(model)).toEqual([900, 2400]);
  });

  test('gives the slot to the next job meanwhile', () => {
    expect(
      fill(cluster(delays, 1, 2), [
        { maps: 9, inputOn: 2 },
        { maps: 9, inputOn: 1 },
      ]),
    ).toEqual([0, 2]);
  });

  test('does not delay a retry', () => {
    const model = cluster(delays, 2, 1);
    model.submit({ maps: 1, inputOn: 1 });
    model.heartbeat(1);
    model.loseNode(1);
    expect(model.heartbeat(2).launched).toHaveLength(1);
  });
});

test('size-based weights go by log2(1 + demand)', () => {
  expect(fill(cluster({ sizeBasedWeight: true }, 4, 4), [{ maps: 63 }, { maps: 1023 }])).toEqual([
    6, 10,
  ]);
});

test('a new job weighs more for a while', () => {
  const model = cluster({ newJobBoost: { factor: 3, durationMs: 3000 } }, 0, 4);
  const [old] = [model.submit({ maps: 99 }), model.run(3000)];
  model.trackers.nodes = [1, 2, 3];
  expect([...fill(model, [{ maps: 99 }]), old.attempts.size]).toEqual([9, 3]);
});

test('a light load spreads over the trackers, and a heartbeat can be capped', () => {
  const given = (options, maps) => {
    const model = cluster(options, 10, 4);
    model.submit({ maps });
    return model.heartbeat(1).launched.length;
  };
  expect([given({}, 10), given({}, 11), given({}, 99)]).toEqual([1, 2, 4]);
  expect(given({ maxMapsPerHeartbeat: 3 }, 99)).toBe(3);
});

test('pools can be named by queue', () => {
  const jobs = ['a', 'a', 'b'].map((queue) => ({ maps: 99, queue }));
  expect(fill(cluster({ poolNameProperty: 'mapred.job.queue.name' }, 2, 4), jobs)).toEqual([
    2, 2, 4,
  ]);
});

test.each([
  [{ allowUndeclaredPools: false, pools: { labs: {} } }, /no pool "ann".*default, labs/],
  [{ pools: { ann: { maxReduces: 0 } } }, /may hold 0 reduce slots/],
  [{ pools: { ann: { maxMaps: 1 } } }, /each map of this job takes 2/],
  [{ poolMaxJobsDefault: 0 }, /pool ann may run no jobs/],
  [{ userMaxJobsDefault: 0 }, /^ann may run no jobs/],
])('under %j a job that could never run is refused', (options, message) => {
  expect(cluster(options).refusalOf({ maps: 1, reduces: 1, slotsEach: 2 })).toMatch(message);
});

test.each([
  [{ pools: { a: { weight: 0 } } }, 'options.pools.a.weight must be a number above 0'],
  [{ pools: { a: { minMap: 1 } } }, 'options.pools.a cannot have minMap'],
  [{ pools: { a: { minMaps: 3, maxMaps: 2 } } }, 'minMaps must not be above maxMaps'],
  [{ nodeDelayMs: -1 }, 'nodeDelayMs must be a whole number of at least 0'],
  [{ preemption: 'yes' }, 'preemption must be true or false'],
])('the options %j are refused', (options, message) => {
  expect(() => fair(options)).toThrow(message);
});
