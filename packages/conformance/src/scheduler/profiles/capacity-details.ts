import type { JobDescription } from '../model/job-description.js';
import { hasShares } from '../shares.js';
import type { Step } from '../steps.js';
import { clause } from '../subject.js';
import { oneQueue, twoQueues } from './capacity.js';
import { cases, heartbeatsOf, manyMaps, manyReduces, type Case } from './cases.js';

const inQueue = (queue: string, more?: Partial<JobDescription>): JobDescription =>
  manyMaps({ queue, ...more });
const of = (user: string, more?: Partial<JobDescription>): JobDescription =>
  manyMaps({ user, ...more });
const sized = (maps: number, user = 'ann'): JobDescription => ({ maps, user });

/** Jobs fill one tracker. */
function filled(slots: number, options: object, jobs: JobDescription[], maps: number[]): Case {
  return { slots, options, jobs, expected: { maps } };
}

/** The queues a, b and c have these percentages, and each has a large job. */
function divided(slots: number, percentages: number[], expected: Case['expected']): Case {
  const queues = percentages.map(
    (capacity, at) => ['abc'[at]!, { capacity, userLimitFactor: 10 }] as const,
  );
  const jobs = queues.map(([name]) => inQueue(name));
  return { slots, options: { queues: Object.fromEntries(queues) }, jobs, expected };
}

const EAGER = { capacity: 50, userLimitFactor: 10 };

/** Each of three trackers has one slot of four free, and will have no more, when `steps` begin. */
function crowded(steps: Step[], maps: number[], more: object = {}): Case {
  const options = { queues: { a: EAGER, b: { ...EAGER, maximumCapacity: 50 } }, ...more };
  const jobs = [inQueue('a', { maps: 3, slotsEach: 3 })];
  return {
    nodes: 3,
    slots: 4,
    options,
    jobs,
    steps: [{ runMs: 300 }, ...steps],
    expected: { maps },
  };
}
const wide = (maps: number): Step => ({ submit: inQueue('b', { maps, slotsEach: 3 }) });
const NARROW: Step = { submit: inQueue('a') };
const RUN: Step = { runMs: 600 };

/** When the tasks of one job start, with a wait of 2.4 s. Node 2 is on another rack than node 1. */
function delayed(job: JobDescription, startsMs: number[], more?: Partial<Case>): Case {
  return {
    slots: 1,
    options: { localityWaitMs: 2400 },
    jobs: [job],
    expected: { startsMs },
    ...more,
  };
}

/** More of Hadoop's `CapacityTaskScheduler`. */
export const capacityDetailClauses = [
  clause({
    id: 'CAP-14',
    level: 'MUST',
    text: 'Capacities and limits hold for the reduce slots in the same way, separately from the map slots. They hold for users and queues of any name.',
    reason:
      'A queue that gets its maps and no reduces has gained nothing, and users choose their own names.',
    ...cases(
      {
        ...{ nodes: 5, slots: 2, reduceSlots: 4, options: twoQueues(30, { userLimitFactor: 10 }) },
        jobs: ['a', 'b'].map((queue) => manyReduces({ queue })),
        expected: { reduces: [6, 14] },
      },
      {
        ...{ nodes: 5, slots: 4, options: oneQueue({ minimumUserLimitPercent: 25 }) },
        jobs: ['constructor', '__proto__', 'ann', 'Ann'].map((user) => of(user)),
        expected: { maps: [5, 5, 5, 5] },
      },
      {
        slots: 1,
        options: oneQueue({}),
        jobs: [inQueue('constructor'), manyMaps()],
        expected: { refused: [1] },
      },
    ),
  }),
  clause({
    id: 'CAP-15',
    level: 'SHOULD',
    text: 'Percentages are rounded down to whole slots, except that 0.99 of a slot counts as one. A queue with no whole slot only borrows. Of two queues that are equally full, the one that holds fewer slots is served first, and then the larger. A queue or a user that holds nothing may always run one task.',
    reason:
      'Three queues of 33.33% must be able to share three slots, and no job may wait forever on a small cluster.',
    ...cases(
      divided(1, [10, 90], { maps: [0, 1] }),
      divided(2, [20, 40, 40], { maps: [0, 1, 1] }),
      divided(3, [33.33, 66.66], { order: [2, 1, 2] }),
      divided(10, [5, 5, 90], { maps: [1, 0, 9] }),
      divided(4, [10, 10, 80], { order: [3, 3, 3, 1] }),
      divided(6, [66.66, 33.33], { order: [1, 2, 1, 2, 1, 1] }),
      divided(3, [33, 67], { order: [2, 1, 2] }),
      filled(
        3,
        twoQueues(30, { maximumCapacity: 66.66, userLimitFactor: 10 }),
        [inQueue('a')],
        [2],
      ),
      filled(3, twoQueues(30, { maximumCapacity: 99, userLimitFactor: 10 }), [inQueue('a')], [2]),
      filled(
        4,
        twoQueues(10, { maximumCapacity: 10, userLimitFactor: 0.5 }),
        [inQueue('a', { slotsEach: 2 })],
        [2],
      ),
      filled(8, twoQueues(10, { userLimitFactor: 2 }), [inQueue('a', { slotsEach: 2 })], [4]),
      filled(50, twoQueues(50, { userLimitFactor: 1.16 }), [inQueue('a')], [29]),
      filled(3, oneQueue({ minimumUserLimitPercent: 50 }), [of('ann'), of('bob')], [2, 1]),
    ),
  }),
  clause({
    id: 'CAP-16',
    level: 'SHOULD',
    text: "A job at its user's limit makes that user's later jobs wait, and one at its queue's maximum makes all later jobs of the queue wait. Only users with tasks that wait count for CAP-5, and the slots that the queue borrows are divided too.",
    reason:
      'Otherwise the small tasks of later jobs would take all the room that a large task needs.',
    ...cases(
      filled(
        10,
        twoQueues(50),
        [inQueue('a', { slotsEach: 2 }), inQueue('a'), inQueue('a', { user: 'bob' })],
        [4, 0, 5],
      ),
      filled(
        10,
        twoQueues(50, { maximumCapacity: 50, userLimitFactor: 2 }),
        [inQueue('a', { slotsEach: 2 }), inQueue('a', { user: 'bob' })],
        [4, 0],
      ),
      filled(
        12,
        oneQueue({ minimumUserLimitPercent: 25 }),
        [sized(1, 'cat'), of('ann'), of('bob')],
        [1, 6, 5],
      ),
      {
        ...filled(12, oneQueue({ minimumUserLimitPercent: 25 }), [sized(1, 'cat')], [1, 6, 5]),
        steps: [RUN, { submit: of('ann') }, { submit: of('bob') }, RUN],
      },
      filled(
        12,
        twoQueues(25, { minimumUserLimitPercent: 25, userLimitFactor: 10 }),
        [inQueue('a'), inQueue('a', { user: 'bob' })],
        [6, 6],
      ),
    ),
  }),
  clause({
    id: 'CAP-17',
    level: 'SHOULD',
    text: 'A job reserves no more trackers than it has tasks that wait, and a reservation counts against its queue and its user. It ends with the job, or when its tracker has sent no heartbeat for more than `reservationExpiryMs`, which is 10 s by default. Until then it comes before every other queue.',
    reason: 'A reservation keeps slots idle, and a scheduler is not told that a tracker is lost.',
    ...cases(
      crowded([wide(1), NARROW, RUN], [9, 0, 2]),
      crowded([wide(9), NARROW, RUN], [9, 0, 1]),
      crowded([wide(1), RUN, { killJob: 2 }, NARROW, RUN], [9, 0, 3]),
      crowded(
        [wide(1), ...heartbeatsOf(1), { pauseMs: 10_000 }, NARROW, ...heartbeatsOf(2, 3)],
        [9, 0, 2],
      ),
      crowded(
        [wide(1), ...heartbeatsOf(1), { pauseMs: 10_001 }, NARROW, ...heartbeatsOf(2, 3)],
        [9, 0, 1],
      ),
      crowded(
        [wide(1), ...heartbeatsOf(1), { pauseMs: 901 }, NARROW, ...heartbeatsOf(2, 3)],
        [9, 0, 1],
        { reservationExpiryMs: 900 },
      ),
      crowded(
        [wide(2), ...heartbeatsOf(1), { startNode: 4, slots: 4 }, NARROW, ...heartbeatsOf(4)],
        [9, 3, 1],
        { queues: { a: EAGER, b: EAGER } },
      ),
      // It starts elsewhere if there is room, and its reservation is then given up.
      crowded([wide(1), RUN, { startNode: 4, slots: 3 }, RUN, NARROW, RUN], [9, 3, 3]),
      {
        slots: 4,
        options: twoQueues(50, { userLimitFactor: 2 }),
        jobs: [inQueue('b', { maps: 2, taskMs: 900 })],
        steps: [
          RUN,
          { submit: inQueue('a', { slotsEach: 3 }) },
          ...heartbeatsOf(1),
          { submit: inQueue('b') },
          RUN,
        ],
        expected: { maps: [0, 3, 1] },
      },
      {
        nodes: 2,
        slots: 4,
        options: oneQueue({ supportsPriority: true }),
        jobs: [{ maps: 2, taskMs: 900 }],
        steps: [
          { markNode: 2, as: 'silent' },
          RUN,
          { submit: of('bob', { slotsEach: 3 }) },
          ...heartbeatsOf(1),
          { submit: of('cat', { priority: 'HIGH' }) },
          RUN,
        ],
        expected: { maps: [0, 3, 1] },
      },
    ),
  }),
  clause({
    id: 'CAP-18',
    level: 'SHOULD',
    text: 'A heartbeat launches at most `maximumTasksPerHeartbeat` maps, and at most `maximumTasksAfterOffSwitch` after an off-switch or speculative one. Without these options it fills the tracker with near maps.',
    reason: "The cluster's owner can trade locality for a cluster that fills sooner.",
    ...cases(
      ...[
        { options: {}, inputOn: 1, held: 8 },
        { options: { maximumTasksPerHeartbeat: 3 }, inputOn: 1, held: 3 },
        { options: { maximumTasksAfterOffSwitch: 2 }, inputOn: 2, held: 3 },
        {
          options: { maximumTasksAfterOffSwitch: 5, maximumTasksPerHeartbeat: 2 },
          inputOn: 2,
          held: 2,
        },
      ].map(({ options, inputOn, held }) => ({
        ...filled(8, { ...options, localityWaitMs: 0 }, [manyMaps({ inputOn })], [held]),
        steps: heartbeatsOf(1),
      })),
      {
        nodes: 2,
        slots: 2,
        jobs: [{ maps: 2, isSlow: true }],
        steps: heartbeatsOf(1, 2),
        expected: { maps: [3] },
      },
    ),
  }),
  clause({
    id: 'CAP-19',
    level: 'SHOULD',
    text: '`localityWaitMs` is a heartbeat and a half by default, and at most 15 s. A job with fewer unfinished maps than there are trackers waits less in proportion. The wait begins again after a node-local or rack-local map. Retries, speculative maps and maps of several slots do not wait.',
    reason: 'A wait that is unlikely to help only leaves a slot idle.',
    ...cases(
      delayed({ maps: 1, inputOn: 2 }, [600], { options: undefined }),
      delayed({ maps: 1, inputOn: 2 }, [1500], { options: { heartbeatMs: 1000 } }),
      delayed({ maps: 1, inputOn: 2 }, [15_000], {
        options: { heartbeatMs: 20_000 },
        steps: [{ runMs: 15_300 }],
      }),
      delayed({ maps: 2, inputOn: [1, 6], taskMs: 0 }, [0, 600], {
        nodes: 4,
        steps: [{ markNode: 2, as: 'silent' }, { markNode: 4, as: 'silent' }, { runMs: 3000 }],
      }),
      delayed({ maps: 2, inputOn: 2 }, [2400, 2400], { slots: 2 }),
      delayed({ maps: 1, inputOn: 3 }, [0]),
      ...[2, 4].map((startNode) =>
        delayed({ maps: 2, inputOn: 2 }, [900, 3600], {
          steps: [{ runMs: 900 }, { startNode, slots: 1 }, { runMs: 3000 }],
        }),
      ),
      delayed({ maps: 1, inputOn: 1 }, [0, 0], {
        nodes: 2,
        steps: [...heartbeatsOf(1), { loseNode: 1 }, RUN],
      }),
      delayed({ maps: 1, inputOn: 1, isSlow: true }, [0, 0], { nodes: 2 }),
      delayed({ maps: 1, inputOn: 2, slotsEach: 2 }, [0], { slots: 2 }),
    ),
  }),
  clause({
    id: 'CAP-20',
    level: 'SHOULD',
    text: "The active jobs of a queue have at most `maximumActiveTasks` tasks, and those of a user at most `maximumActiveTasksPerUser`. A user may have `minimumUserLimitPercent` of the queue's active jobs, rounded up, and of the jobs that it accepts. A job that waits for such a limit makes the later jobs under that limit wait. An active job stays active.",
    reason: 'Each active task takes memory, and an active job may hold reduce slots.',
    ...cases(
      filled(
        40,
        oneQueue({ maximumActiveTasksPerUser: 10, maximumActiveTasks: 15 }),
        [sized(6), sized(6), sized(1), sized(6, 'bob'), sized(6, 'cat'), sized(1, 'dan')],
        [6, 0, 0, 6, 0, 0],
      ),
      filled(
        40,
        oneQueue({ maximumActiveTasks: 10 }),
        [{ maps: 2, reduces: 2 }, sized(6), sized(1)],
        [2, 6, 0],
      ),
      filled(
        40,
        { ...oneQueue({ minimumUserLimitPercent: 30 }), maximumSystemJobs: 5 },
        [sized(1), sized(1), sized(1), sized(1, 'bob')],
        [1, 1, 0, 1],
      ),
      filled(
        40,
        { ...twoQueues(1.1, { userLimitFactor: 100 }), maximumSystemJobs: 3000 },
        Array<JobDescription>(34).fill({ maps: 1, queue: 'a' }),
        [...Array<number>(33).fill(1), 0],
      ),
      {
        ...filled(
          4,
          { ...oneQueue({ supportsPriority: true }), maximumSystemJobs: 2 },
          [sized(1)],
          [1, 1, 0],
        ),
        steps: [RUN, { submit: sized(1) }, RUN, { submit: of('bob', { priority: 'HIGH' }) }, RUN],
      },
      {
        slots: 1,
        options: oneQueue({ maximumActiveTasks: 10 }),
        jobs: [sized(10), sized(11)],
        expected: { refused: [2] },
      },
      {
        slots: 1,
        options: {
          ...oneQueue({ minimumUserLimitPercent: 50, acceptJobsFactor: 2 }),
          maximumSystemJobs: 2,
        },
        jobs: ['ann', 'ann', 'ann', 'bob', 'cat', 'dan'].map((user) => sized(1, user)),
        expected: { refused: [3, 6] },
      },
      {
        slots: 1,
        options: { ...twoQueues(50), maximumSystemJobs: 2 },
        jobs: [inQueue('b'), ...Array<JobDescription>(11).fill(inQueue('a'))],
        steps: [],
        expected: { refused: [12] },
      },
    ),
  }),
  clause({
    id: 'CAP-21',
    level: 'SHOULD',
    text: '`shares` gives every queue, with its jobs and its capacity in whole slots.',
    reason: 'The web page shows users what their queue is guaranteed.',
    needs: hasShares,
    ...cases({
      ...{ slots: 10, reduceSlots: 4, options: twoQueues(75), jobs: [inQueue('b')], steps: [] },
      expected: {
        shares: [
          ['a', [], 7, 3],
          ['b', [1], 2, 1],
        ],
      },
    }),
  }),
];
