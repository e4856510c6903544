import factory, { fifo } from '@howdah/scheduler-fifo';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const times = (count, locality) => Array(count).fill(locality);

/** A job whose waiting maps have these localities. Its reduces wait for maps unless `mayReduce`. */
function job(
  id,
  maps,
  { reduces = 0, mayReduce = true, finished = 0, slotsEach = 1, ...rest } = {},
) {
  const waiting = { map: maps, reduce: times(mayReduce ? reduces : 0, 'anywhere') };
  const counts = (type, total, finished) => {
    return { total, finished, running: 0, runnable: waiting[type].length, slotsEach };
  };
  return {
    id,
    priority: 'NORMAL',
    submittedMs: 0,
    tasks: {
      map: counts('map', maps.length + finished, finished),
      reduce: counts('reduce', reduces, 0),
    },
    taken: 0,
    *candidates(type) {
      for (const [index, locality] of waiting[type].entries()) {
        this.taken++;
        yield { task: `${id}_${type[0]}${index}`, locality };
      }
    },
    ...rest,
  };
}

/** By default, one idle tracker of ten asks, and each has four slots of each type. */
function view(jobs, { trackers = 10, slots = 4, free = slots, clusterFree = undefined } = {}) {
  const own = { total: slots, free };
  const all = { total: trackers * slots, free: clusterFree ?? (trackers - 1) * slots + free };
  return {
    nowMs: 0,
    tracker: { host: 'node1', rack: '/rack1', slots: { map: own, reduce: own } },
    trackerCount: trackers,
    clusterSlots: { map: all, reduce: all },
    jobs,
  };
}

const tasksOf = (jobs, cluster, scheduler = factory()) =>
  scheduler.assign(view(jobs, cluster)).map(({ task }) => task);

describe('the load factor', () => {
  test.each([
    [1, 1],
    [10, 1],
    [11, 2],
    [30, 3],
    [31, 4],
    [1000, 4],
  ])('%i unfinished local maps give an idle tracker %i', (maps, given) => {
    expect(tasksOf([job('a', times(maps, 'node-local'))])).toHaveLength(given);
  });

  test('counts all jobs, and no finished task', () => {
    const jobs = [job('a', ['node-local'], { finished: 100 }), job('b', times(10, 'node-local'))];
    expect(tasksOf(jobs)).toEqual(['a_m0', 'b_m0']);
  });

  test('counts what the tracker runs already', () => {
    expect(tasksOf([job('a', times(11, 'node-local'))], { free: 3 })).toHaveLength(1);
    expect(tasksOf([job('a', times(11, 'node-local'))], { free: 2 })).toEqual([]);
  });

  test('counts reduces only past slow start', () => {
    const jobs = (mayReduce) => [
      job('a', [], { reduces: 40, mayReduce }),
      job('b', [], { reduces: 1 }),
    ];
    expect(tasksOf(jobs(false), { free: 3 })).toEqual([]);
    expect(tasksOf(jobs(true), { free: 3 })).toEqual(['a_r0']);
  });
});

describe('locality', () => {
  test('100 maps with 2 in the rack give those 2 and one off-switch', () => {
    const maps = [...times(2, 'rack-local'), ...times(98, 'off-switch')];
    expect(tasksOf([job('a', maps)])).toEqual(['a_m0', 'a_m1', 'a_m2']);
  });

  test('the head job goes off-switch rather than wait', () => {
    const jobs = [job('a', times(50, 'off-switch')), job('b', times(50, 'node-local'))];
    expect(tasksOf(jobs)).toEqual(['a_m0']);
  });

  test('maps whose input has no place fill the tracker', () => {
    expect(tasksOf([job('a', times(50, 'anywhere'))])).toHaveLength(4);
  });
});

test('a speculative map is the last of its heartbeat', () => {
  const candidates = (type) =>
    type === 'map'
      ? [0, 1].map((at) => ({ task: `a_m${at}`, locality: 'node-local', isSpeculative: true }))
      : [];
  expect(tasksOf([job('a', times(50, 'node-local'), { candidates })])).toEqual(['a_m0']);
});

test('jobs go by priority, then by time, then by id', () => {
  const one = (id, rest) => job(id, ['node-local'], rest);
  const jobs = [
    one('a', { priority: 'VERY_LOW' }),
    one('b', { submittedMs: 2 }),
    one('c', { submittedMs: 1 }),
    one('d', { submittedMs: 1 }),
    one('e', { priority: 'HIGH', submittedMs: 9 }),
  ];
  expect(tasksOf(jobs, { trackers: 1, slots: 5 })).toEqual([
    'e_m0',
    'c_m0',
    'd_m0',
    'b_m0',
    'a_m0',
  ]);
});

test('one reduce goes with each heartbeat, even after an off-switch map', () => {
  expect(tasksOf([job('a', ['off-switch'], { reduces: 100 })])).toEqual(['a_m0', 'a_r0']);
});

describe('padding', () => {
  const mapsGiven = (maps, reduces, cluster, scheduler) =>
    tasksOf(
      [job('a', times(maps, 'node-local'), { reduces, mayReduce: false })],
      cluster,
      scheduler,
    ).length;

  test('gives one map at a time once the free slots are down to the pad', () => {
    expect(mapsGiven(300, 1, { free: 3, clusterFree: 3 })).toBe(1);
    expect(mapsGiven(299, 1, { free: 3, clusterFree: 3 })).toBe(3);
    expect(mapsGiven(300, 1, { free: 3, clusterFree: 4 })).toBe(3);
  });

  test("is at most one tracker's slots", () => {
    expect(mapsGiven(1000, 1, { clusterFree: 4 })).toBe(1);
    expect(mapsGiven(1000, 1, { clusterFree: 5 })).toBe(4);
  });

  test('is not for map-only jobs, nor for three trackers or fewer', () => {
    expect(mapsGiven(1000, 0, { clusterFree: 4 })).toBe(4);
    expect(mapsGiven(1000, 1, { clusterFree: 4, trackers: 3 })).toBe(4);
    expect(mapsGiven(1000, 1, { clusterFree: 4, trackers: 4 })).toBe(1);
  });

  test('follows capacityPad', () => {
    expect(mapsGiven(1000, 1, { clusterFree: 4 }, fifo({ capacityPad: 0 }))).toBe(4);
    for (const capacityPad of [-1, 2, NaN]) expect(() => fifo({ capacityPad })).toThrow('0 to 1');
  });
});

describe('tasks of several slots', () => {
  const big = (maps, slotsEach) => job('a', times(maps, 'node-local'), { slotsEach });
  const small = () => job('b', times(50, 'node-local'));

  test('take that many', () => {
    expect(tasksOf([big(50, 2)])).toEqual(['a_m0', 'a_m1']);
    expect(tasksOf([big(1, 3), small()])).toEqual(['a_m0', 'b_m0']);
  });

  test('start even when the load is light', () => {
    expect(tasksOf([big(1, 3)])).toEqual(['a_m0']);
  });

  test('keep later jobs from the slots that they wait for', () => {
    expect(tasksOf([big(1, 3), small()], { free: 2 })).toEqual([]);
  });

  test('delay no other job on a tracker that is too small for them', () => {
    expect(tasksOf([big(1, 5), small()])).toEqual(['b_m0', 'b_m1', 'b_m2', 'b_m3']);
  });
});

test('each launch gives its reason', () => {
  const jobs = [job('a', ['node-local'], { priority: 'HIGH' }), job('b', ['anywhere'])];
  const decisions = fifo().assign(view(jobs, { trackers: 1 }));
  expect(decisions.map(({ reason }) => reason)).toEqual([
    'first in the queue, at priority HIGH; its input is on this node',
    'no job ahead of it has more to run here',
  ]);
});

test('it looks at no more candidates than it launches', () => {
  const large = job('a', times(10_000, 'node-local'), { reduces: 10_000 });
  expect(tasksOf([large])).toHaveLength(5);
  expect(large.taken).toBe(5);
});

test('any heartbeat keeps the invariants, and an idle tracker gets work if any fits', () => {
  const locality = fc.constantFrom('node-local', 'rack-local', 'off-switch', 'anywhere');
  const options = fc.record({ reduces: fc.nat(5), slotsEach: fc.integer({ min: 1, max: 3 }) });
  const shapes = fc.array(fc.tuple(fc.array(locality), options), { maxLength: 4 });
  const trackerCounts = fc.integer({ min: 1, max: 6 });
  fc.assert(
    fc.property(shapes, trackerCounts, fc.nat(6), fc.nat(3), (shapes, trackers, free, busy) => {
      const jobs = shapes.map(([maps, options], index) => job(`${index}`, maps, options));
      const slots = free + busy;
      const tasks = tasksOf(jobs, { trackers, slots, free });
      const slotsOf = (task) => shapes[task[0]][1].slotsEach;
      const [maps, reduces] = ['_m', '_r'].map((type) => tasks.filter((one) => one.includes(type)));

      expect(reduces.length).toBeLessThanOrEqual(1);
      for (const given of [maps, reduces]) {
        expect(given.reduce((sum, task) => sum + slotsOf(task), 0)).toBeLessThanOrEqual(free);
      }
      const queue = jobs.flatMap((one) => [...one.candidates('map')]);
      const fitting = queue.filter(({ task }) => slotsOf(task) <= slots);
      const launched = fitting.slice(0, maps.length);
      expect(maps).toEqual(launched.map(({ task }) => task));
      expect(launched.slice(0, -1).map(({ locality }) => locality)).not.toContain('off-switch');
      if (busy === 0) expect(maps.length > 0).toBe(fitting.length > 0);
    }),
  );
});

test.each([1, 2, 3])(
  'with %i slots, a lone task starts and a large job takes them all',
  (slots) => {
    const given = (maps, trackers) =>
      fifo().assign(view([job('a', times(maps, 'node-local'))], { trackers, slots })).length;
    expect([given(1, 1), given(1, 10), given(99, 1), given(99, 10)]).toEqual([1, 1, slots, slots]);
  },
);
