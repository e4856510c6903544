import fc from 'fast-check';
import { expectThat } from '../../expect.js';
import { mixedWorkloads } from '../inputs/fixed.js';
import { between, someWorkloads } from '../inputs/random.js';
import { HEARTBEAT_MS } from '../model/job-tracker.js';
import type { JobDescription } from '../model/job-description.js';
import { clause } from '../subject.js';
import { expectFinish, play, submitAll } from '../workloads.js';
import {
  expectFarMapsLast,
  expectNoPreemption,
  expectSingleReduces,
  expectSlots,
  fill,
  FILL_MS,
} from './common.js';

const TWENTY_SLOTS = { nodes: 5, slots: 4 };

const largeJob = (queue: string, user = 'ann'): JobDescription => ({ maps: 30, queue, user });

/** The queue `a` with these settings, and `b` with the rest of the cluster. */
export function twoQueues(capacity: number, more: object = {}): object {
  return { queues: { a: { capacity, ...more }, b: { capacity: 100 - capacity } } };
}

/** The queue `default` with these settings, and the whole cluster. */
export const oneQueue = (more: object): object => ({
  queues: { default: { capacity: 100, ...more } },
});

/** Hadoop's `CapacityTaskScheduler`. */
export const capacityClauses = [
  clause({
    id: 'CAP-1',
    level: 'MUST',
    text: 'Given `{ queues: { [name]: { capacity } } }`, where a capacity is a percentage of the slots, each slot goes to the queue that uses the smallest fraction of its capacity. So if all queues want more, each ends up with exactly its capacity.',
    reason: 'Each group gets the part of the cluster that it was promised.',
    given: fc.record({ capacity: fc.constantFrom(10, 25, 70, 85) }),
    async check({ start }, { capacity }) {
      const model = await start(TWENTY_SLOTS, twoQueues(capacity, { userLimitFactor: 10 }));
      const held = fill(model, [largeJob('a'), largeJob('b')]);
      const who = `Queues of ${capacity}% and ${100 - capacity}%`;
      expectSlots(who, held, [capacity / 5, 20 - capacity / 5]);
    },
  }),
  clause({
    id: 'CAP-2',
    level: 'MUST',
    text: 'A queue borrows the slots that other queues leave idle.',
    reason: 'That is the advantage over separate clusters.',
    async check({ start }) {
      const model = await start(TWENTY_SLOTS, twoQueues(30));
      const held = fill(model, [largeJob('a'), largeJob('a', 'bob')]);
      expectSlots('On an idle cluster, two users of a queue of 6 slots', held, [6, 6]);
    },
  }),
  clause({
    id: 'CAP-3',
    level: 'MUST',
    text: 'A queue with a `maximumCapacity` borrows only up to that percentage of the slots. If that is less than one task takes, it may still run one.',
    reason: 'Borrowed slots are returned only when tasks end, so some slots must be kept free.',
    given: fc.record({ maximumCapacity: fc.constantFrom(30, 45, 50, 90) }),
    async check({ start }, limit) {
      const model = await start(TWENTY_SLOTS, twoQueues(30, { ...limit, userLimitFactor: 10 }));
      expectSlots('The only busy queue', fill(model, [largeJob('a')]), [limit.maximumCapacity / 5]);
    },
  }),
  clause({
    id: 'CAP-4',
    level: 'MUST',
    text: "One user's jobs together hold at most the queue's capacity times its `userLimitFactor`, which is 1 by default. If that is less than one task takes, they may still run one.",
    reason: 'One user should not take the whole cluster, unless its owner allows that.',
    given: fc.record({ userLimitFactor: fc.constantFrom(1, 1.5, 2, 4) }, { requiredKeys: [] }),
    examples: [{}, { userLimitFactor: 2 }],
    async check({ start }, limit) {
      const model = await start(TWENTY_SLOTS, twoQueues(30, limit));
      const [first, second] = fill(model, [largeJob('a'), largeJob('a')]);
      const expected = Math.min(20, 6 * (limit.userLimitFactor ?? 1));
      expectSlots(
        'A single user with two jobs in a queue of 6 slots',
        [first! + second!],
        [expected],
      );
    },
  }),
  clause({
    id: 'CAP-5',
    level: 'MUST',
    text: 'In a queue with a `minimumUserLimitPercent`, each user with waiting tasks may hold an equal part of the queue, or that percentage if it is larger, rounded up. If no slots are left for a user, that user waits.',
    reason:
      'A few users at a time make good progress. That is better than only one user, or all users slowly.',
    given: fc.record({
      users: between(1, 5),
      minimumUserLimitPercent: fc.constantFrom(25, 50, 100),
    }),
    examples: [2, 5].map((users) => ({ users, minimumUserLimitPercent: 25 })),
    async check({ start }, { users, ...limit }) {
      const jobs = Array.from({ length: users }, (_, user) => largeJob('default', `user${user}`));
      const each = Math.max(Math.ceil(20 / users), limit.minimumUserLimitPercent / 5);
      const expected = jobs.map((_, ahead) => Math.max(0, Math.min(each, 20 - ahead * each)));
      expectSlots('The users', fill(await start(TWENTY_SLOTS, oneQueue(limit)), jobs), expected);
    },
  }),
  clause({
    id: 'CAP-6',
    level: 'MUST',
    text: "A queue's jobs are served in the order of submission. Priority comes before that only in a queue with `supportsPriority: true`.",
    reason: "Users set their own priorities, so the cluster's owner decides whether they count.",
    given: fc.record({ supportsPriority: fc.boolean() }, { requiredKeys: [] }),
    examples: [{}, { supportsPriority: true }],
    async check({ start }, option) {
      const model = await start(TWENTY_SLOTS, oneQueue(option));
      const held = fill(model, [{ maps: 30 }, { maps: 30, priority: 'HIGH' }]);
      expectSlots(
        'A job and a later, urgent one',
        held,
        option.supportsPriority ? [0, 20] : [20, 0],
      );
    },
  }),
  clause({
    id: 'CAP-7',
    level: 'MUST',
    text: 'The scheduler never preempts, not even to take back borrowed slots.',
    reason: 'Otherwise a task in a borrowed slot could lose its work.',
    async check({ start }) {
      const model = await start(TWENTY_SLOTS, twoQueues(30, { userLimitFactor: 10 }));
      submitAll(model, [largeJob('a'), largeJob('b')]);
      model.run(3 * FILL_MS);
      expectNoPreemption(model);
    },
  }),
  clause({
    id: 'CAP-8',
    level: 'MUST',
    text: "When the next task takes several slots and the tracker has too few free, the slots are reserved: no other job gets that tracker's slots of that type until the task starts.",
    reason: 'Slots become free one at a time, and small tasks would take each of them.',
    given: fc.record({ slotsEach: between(2, 4) }),
    async check({ start }, { slotsEach }) {
      const model = await start({ nodes: 1, slots: 4 }, twoQueues(50, { userLimitFactor: 2 }));
      const small = { maps: 1, queue: 'a', taskMs: 2400 };
      submitAll(model, [small, small, small, { ...small, maps: 40 }]);
      const large = model.submit({ maps: 1, queue: 'b', user: 'bob', slotsEach });
      model.run(FILL_MS);
      const problem = `A map of ${slotsEach} slots in an idle queue has not started after 6 s`;
      expectThat(large.attempts.size > 0, `${problem}, while small maps took each slot in turn.`);
    },
  }),
  clause({
    id: 'CAP-9',
    level: 'MUST',
    text: 'At most one reduce is launched in each heartbeat, and no map is launched after an off-switch or speculative one.',
    reason: 'Both kinds load the network, and should be spread over the trackers.',
    ...someWorkloads,
    examples: [
      ...mixedWorkloads,
      { nodes: 1, slots: 4, jobs: [{ maps: 8, inputOn: 2, taskMs: 900 }] },
    ],
    async check({ start }, workload) {
      const model = await start(workload);
      play(model, workload);
      expectSingleReduces(model);
      expectFarMapsLast(model);
    },
  }),
  clause({
    id: 'CAP-10',
    level: 'MUST',
    text: 'Given `{ localityWaitMs }`, a job with at least as many unfinished maps as there are trackers waits that long, and no longer, before it launches an off-switch map.',
    reason: 'A tracker nearer to the input will probably ask soon.',
    given: fc.record({ localityWaitMs: fc.constantFrom(900, 3000) }),
    async check({ start }, options) {
      const model = await start({ nodes: 1, slots: 1 }, options);
      model.submit({ maps: 2, inputOn: 2 });
      model.run(FILL_MS);
      const startedMs = model.heartbeats.find(({ launched }) => launched.length > 0)?.elapsedMs;
      const lateMs = (startedMs ?? Infinity) - options.localityWaitMs;
      const actual = startedMs === undefined ? 'does not' : `starts after ${startedMs}`;
      const problem = `An off-switch map should start after ${options.localityWaitMs} ms, but ${actual}.`;
      expectThat(lateMs >= 0 && lateMs <= HEARTBEAT_MS, problem);
    },
  }),
  clause({
    id: 'CAP-11',
    level: 'MUST',
    text: "Given `{ maximumSystemJobs }`, the number of a queue's jobs that get tasks at the same time is at most the queue's percentage of that number, rounded up. The other jobs wait until those end.",
    reason: 'Each active job takes memory and disk.',
    given: fc.record({ maximumSystemJobs: between(1, 6) }),
    async check({ start }, limit) {
      const model = await start(TWENTY_SLOTS, { ...twoQueues(50), ...limit });
      const jobs = [1, 2, 3, 4].map(() => model.submit({ maps: 1, queue: 'a', taskMs: FILL_MS }));
      model.run(FILL_MS / 2);
      expectSlots(
        'Four jobs of one map, in a queue of 50%,',
        jobs.map((job) => job.attempts.size),
        jobs.map((_, ahead) => (ahead < limit.maximumSystemJobs / 2 ? 1 : 0)),
      );
      expectFinish(model, jobs);
    },
  }),
  clause({
    id: 'CAP-12',
    level: 'MUST',
    text: "`checkJobSubmission` refuses three kinds of job: one for an unknown queue, one with more tasks than the queue's `maximumActiveTasksPerUser`, and one for a queue that already holds `acceptJobsFactor` times the jobs that may be active.",
    reason: 'The first two could never run, and the length of a queue must have a limit.',
    async check({ start }) {
      const limits = { maximumActiveTasksPerUser: 10, acceptJobsFactor: 2 };
      const model = await start(TWENTY_SLOTS, { ...oneQueue(limits), maximumSystemJobs: 1 });
      const expectRefused = (what: string, job: JobDescription): void =>
        expectThat(model.refusalOf(job) !== undefined, `${what} is accepted.`);
      expectRefused('A job for a queue that does not exist', { maps: 1, queue: 'other' });
      expectRefused('A job of 11 tasks, with a limit of 10,', { maps: 6, reduces: 5 });
      submitAll(model, [{ maps: 10 }, { maps: 10, user: 'bob' }]);
      const refusal = model.violations.get('acceptance');
      expectThat(refusal === undefined, refusal ?? '');
      expectRefused('A third job, with room for two,', { maps: 1, user: 'cat' });
    },
  }),
  clause({
    id: 'CAP-13',
    level: 'MUST',
    text: 'The factory throws if the capacities do not sum to 100, or a `maximumCapacity` is below its `capacity`.',
    reason: 'The JobTracker should not start with guarantees that it cannot meet.',
    async check({ create }) {
      const sums = [20, 40].map((b) => ({ queues: { a: { capacity: 70 }, b: { capacity: b } } }));
      for (const options of [...sums, twoQueues(70, { maximumCapacity: 60 })]) {
        const [result] = await Promise.allSettled([create(options)]);
        expectThat(result.status === 'rejected', `The factory accepts ${JSON.stringify(options)}.`);
      }
    },
  }),
];
