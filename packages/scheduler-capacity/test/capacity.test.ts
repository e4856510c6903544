import { capacity } from '@howdah/scheduler-capacity';
import { describe, expect, test } from 'vitest';
import { ModelJobTracker } from '../../conformance/src/scheduler/model/job-tracker.js';
import { fill } from '../../conformance/src/scheduler/profiles/common.js';
import { expectFinish } from '../../conformance/src/scheduler/workloads.js';

const cluster = (options, nodes = 10, slots = 10) =>
  new ModelJobTracker(capacity(options), { nodes, slots });
const two = (b = {}) => ({ a: { capacity: 70 }, b: { capacity: 30, ...b } });
const one = (own) => ({ a: { capacity: 100, ...own } });
const quarter = one({ minimumUserLimitPercent: 25 });
const eager = (percent) => ({ capacity: percent, userLimitFactor: 10 });

// Each letter is a user with a large job in that queue.
test.each([
  ['70% and 30%', two(), 'ab', [70, 30]],
  ['a lone user, factor 1', two(), 'b', [30]],
  ['a lone user, factor 4', two({ userLimitFactor: 4 }), 'b', [100]],
  ['factor 4, maximum 50%', two({ userLimitFactor: 4, maximumCapacity: 50 }), 'b', [50]],
  ['two users, factor 1', two(), 'bb', [30, 30]],
  ['50% idle, 30% and 20%', { a: eager(50), b: eager(30), c: eager(20) }, 'bc', [60, 40]],
  ['user limit 100%', one(), 'aa', [100, 0]],
  ['user limit 25%, 2 users', quarter, 'aa', [50, 50]],
  ['user limit 25%, 3 users', quarter, 'aaa', [34, 34, 32]],
  ['user limit 25%, 5 users', quarter, 'aaaaa', [25, 25, 25, 25, 0]],
])('100 slots fill from empty: %s', (_, queues, users, held) => {
  const jobs = [...users].map((queue, user) => ({ maps: 200, queue, user: `user${user}` }));
  expect(fill(cluster({ queues }), jobs)).toEqual(held);
});

test('limits that round down to no slot still let a job through', () => {
  const model = cluster({ queues: two({ maximumCapacity: 30, userLimitFactor: 0.5 }) }, 1, 2);
  expectFinish(model, [
    model.submit({ maps: 3, reduces: 1, queue: 'b', taskMs: 300, slotsEach: 2 }),
  ]);
  expect(model.jobs.size).toBe(0);
});

test('queues too small for a slot take none that another is guaranteed', () => {
  const queues = { a: { capacity: 5 }, b: { capacity: 5 }, c: { capacity: 90 } };
  const jobs = [...'abc'].map((queue) => ({ maps: 20, queue }));
  expect(fill(cluster({ queues }, 1, 10), jobs)).toEqual([1, 0, 9]);
});

describe('a task of three slots', () => {
  /** Each of three trackers has one slot of four free, and will have no more. */
  function crowded() {
    const model = cluster(
      { queues: { a: eager(50), b: { ...eager(50), maximumCapacity: 50 } } },
      3,
      4,
    );
    model.submit({ maps: 3, slotsEach: 3, queue: 'a' });
    model.run(300);
    const large = model.submit({ maps: 1, slotsEach: 3, queue: 'b' });
    return { model, large };
  }

  test('reserves no more trackers than it has waiting tasks', () => {
    const { model } = crowded();
    expect(fill(model, [{ maps: 9, queue: 'a' }])).toEqual([2]);
  });

  test("counts its reservation against its queue's maximum", () => {
    const { model } = crowded();
    model.submit({ maps: 9, slotsEach: 3, queue: 'b' });
    expect(fill(model, [{ maps: 9, queue: 'a' }])).toEqual([1]);
  });

  test('gives up its reservation when its job ends', () => {
    const { model, large } = crowded();
    model.run(300);
    model.jobs.delete(large);
    expect(fill(model, [{ maps: 9, queue: 'a' }])).toEqual([3]);
  });

  test('reserves another tracker when the first has been silent too long', () => {
    const { model } = crowded();
    model.run(300);
    model.elapsedMs += 10_000;
    model.submit({ maps: 9, queue: 'a' });
    expect([2, 3].map((node) => model.heartbeat(node).launched.length)).toEqual([0, 1]);
  });
});

test('a heartbeat can be capped, and can go on after an off-switch map', () => {
  const given = (options) => {
    const model = cluster({ localityWaitMs: 0, ...options }, 1, 8);
    model.submit({ maps: 9, inputOn: 2 });
    return model.heartbeat(1).launched.length;
  };
  expect([given({}), given({ maximumTasksAfterOffSwitch: 2 })]).toEqual([1, 3]);
  expect(given({ maximumTasksAfterOffSwitch: 5, maximumTasksPerHeartbeat: 2 })).toBe(2);
});

test('a job with fewer maps than trackers waits so much less for locality', () => {
  const model = cluster({ localityWaitMs: 2400 }, 0, 1);
  model.trackers.nodes = [1, 3, 5, 7];
  fill(model, [{ maps: 1, inputOn: 2 }]);
  expect(model.heartbeats.find(({ launched }) => launched.length > 0).elapsedMs).toBe(600);
});

test('jobs wait while the active ones have too many tasks, but only their own user waits', () => {
  const jobs = [
    { maps: 6 },
    { maps: 6 },
    { maps: 1 },
    { maps: 6, user: 'bob' },
    { maps: 6, user: 'cat' },
  ];
  const queues = {
    default: { capacity: 100, maximumActiveTasksPerUser: 10, maximumActiveTasks: 15 },
  };
  expect(fill(cluster({ queues }), jobs)).toEqual([6, 0, 0, 6, 0]);
});

test('each launch gives its reason', () => {
  const model = cluster({ queues: two({ userLimitFactor: 2 }) }, 1, 4);
  model.submit({ maps: 2, queue: 'b', inputOn: 1 });
  expect(model.heartbeat(1).decisions.map(({ reason }) => reason)).toEqual([
    'queue b holds 0 of its 1 map slots; its input is on this node',
    'queue b holds 1 of its 1 map slots, and borrows an idle one; its input is on this node',
  ]);
});

test('thirds written as 33.33 sum to 100', () => {
  const third = { capacity: 33.33 };
  expect(capacity({ queues: { a: third, b: third, c: third } }).queues).toEqual(['a', 'b', 'c']);
});

test.each([
  [{ queues: two({ capacity: 20 }) }, 'must sum to 100, but a 70 + b 20 makes 90'],
  [{ queues: {} }, 'no queue makes 0'],
  [{ queues: one({ userLimit: 2 }) }, 'options.queues.a cannot have userLimit'],
  [{ queues: one({ capacity: NaN }) }, 'capacity must be a number above 0, up to 100'],
  [{ queues: { 'a,b': { capacity: 100 } } }, '"a,b" cannot name a queue'],
  [{ maximumSystemJobs: 0 }, 'at least 1'],
])('the options %j are refused', (options, message) => {
  expect(() => capacity(options)).toThrow(message);
});

test("each queue's share is its capacity in whole slots, with its jobs", () => {
  const scheduler = capacity({ queues: { a: { capacity: 75 }, b: { capacity: 25 } } });
  expect(scheduler.shares([{ queue: 'b' }], { map: 10, reduce: 4 })).toMatchObject([
    { name: 'a', jobs: [], slots: { map: 7, reduce: 3 } },
    { name: 'b', jobs: [{ queue: 'b' }], slots: { map: 2, reduce: 1 } },
  ]);
});

describe('on few slots', () => {
  const queuesOf = (percents, own) =>
    Object.fromEntries(percents.map((capacity, at) => ['abc'[at], { capacity, ...own }]));

  test.each([
    { slots: 1, percents: [10, 90], held: [0, 1] },
    { slots: 1, percents: [50, 50], held: [1, 0] },
    { slots: 2, percents: [50, 50], held: [1, 1] },
    { slots: 2, percents: [30, 70], held: [1, 1] },
    { slots: 2, percents: [20, 40, 40], held: [0, 1, 1] },
    { slots: 3, percents: [30, 70], held: [1, 2] },
    { slots: 3, percents: [33.33, 66.66], held: [1, 2] },
    { slots: 3, percents: [33.33, 33.33, 33.33], held: [1, 1, 1] },
    { slots: 6, percents: [33.33, 33.33, 33.33], held: [2, 2, 2] },
  ])('queues of $percents% fill $slots slots as $held', ({ slots, percents, held }) => {
    const queues = queuesOf(percents);
    const jobs = Object.keys(queues).map((queue) => ({ maps: 9, queue }));
    expect(fill(cluster({ queues }, 1, slots), jobs)).toEqual(held);
  });

  test.each([
    [1, 50, 1],
    [2, 50, 1],
    [3, 50, 1],
    [3, 66.66, 2],
    [3, 99, 2],
  ])('of %i slots, a maximum of %d percent is %i', (slots, maximumCapacity, held) => {
    const queues = two({ maximumCapacity, userLimitFactor: 10 });
    expect(fill(cluster({ queues }, 1, slots), [{ maps: 9, queue: 'b' }])).toEqual([held]);
  });

  test.each([
    [1, [1, 0]],
    [2, [1, 1]],
    [3, [2, 1]],
  ])('two users with a limit of a half divide %i slots as %j', (slots, held) => {
    const jobs = ['ann', 'bob'].map((user) => ({ maps: 9, queue: 'a', user }));
    const queues = one({ minimumUserLimitPercent: 50 });
    expect(fill(cluster({ queues }, 1, slots), jobs)).toEqual(held);
  });

  test('a product that floating point just misses is still whole', () => {
    const queues = { a: { capacity: 50, userLimitFactor: 1.16 }, b: { capacity: 50 } };
    expect(fill(cluster({ queues }, 5, 10), [{ maps: 99, queue: 'a' }])).toEqual([29]);
    const few = { a: { capacity: 1.1, userLimitFactor: 100 }, b: { capacity: 98.9 } };
    const jobs = Array(34).fill({ maps: 1, queue: 'a' });
    expect(fill(cluster({ queues: few }), jobs).filter(Boolean)).toHaveLength(33);
  });
});
