import type { Priority } from '@howdah/contracts';
import fc from 'fast-check';
import { expectEqual } from '../../expect.js';
import { between } from '../inputs/random.js';
import { clause } from '../subject.js';
import { expectFinish } from '../workloads.js';
import { expectSlots, fill, FILL_MS } from './common.js';

const TWELVE_SLOTS = { nodes: 3, slots: 4 };
const MANY = 30;

/** How Hadoop's `FairScheduler` divides the slots. */
export const fairClauses = [
  clause({
    id: 'FAIR-1',
    level: 'MUST',
    text: 'Each user has a pool. Pools that want more slots get equal numbers of slots, however many jobs they hold.',
    reason: 'Otherwise a user could get more slots by splitting work into many jobs.',
    given: fc.record({ jobsOfEachUser: fc.array(between(1, 3), { minLength: 2, maxLength: 4 }) }),
    examples: [{ jobsOfEachUser: [3, 1] }],
    async check({ start }, { jobsOfEachUser }) {
      const users = jobsOfEachUser.flatMap((count, user) => Array<number>(count).fill(user));
      const descriptions = users.map((user) => ({ maps: MANY, user: `user${user}` }));
      const held = fill(await start(TWELVE_SLOTS), descriptions);
      const byUser = jobsOfEachUser.map((_, user) =>
        held.reduce((sum, slots, job) => (users[job] === user ? sum + slots : sum), 0),
      );
      expectSlots(
        'The users',
        byUser,
        byUser.map(() => 12 / byUser.length),
      );
    },
  }),
  clause({
    id: 'FAIR-2',
    level: 'MUST',
    text: "A job whose `conf` has `mapred.fairscheduler.pool` is in that pool, and not in its user's pool.",
    reason: 'A team, or the jobs of one kind, can share a pool.',
    async check({ start }) {
      const held = fill(await start(TWELVE_SLOTS), [
        { maps: MANY, user: 'ann', pool: 'labs' },
        { maps: MANY, user: 'bob', pool: 'labs' },
        { maps: MANY, user: 'cat' },
      ]);
      expectSlots("Ann's and Bob's jobs in the pool labs, and Cat's in her own,", held, [3, 3, 6]);
    },
  }),
  clause({
    id: 'FAIR-3',
    level: 'MUST',
    text: 'Given `{ pools: { [name]: { weight } } }`, pools that want more hold slots in proportion to their weights, to within one slot. A weight is 1 by default.',
    reason: "With weights, the cluster's owner can say that one pool is more important.",
    given: fc.record({ weight: fc.constantFrom(2, 3, 5, 0.5, 0.2) }),
    async check({ start }, { weight }) {
      const model = await start(TWELVE_SLOTS, { pools: { ann: { weight } } });
      const held = fill(model, [{ maps: MANY }, { maps: MANY, user: 'bob' }]);
      const unit = 12 / (weight + 1);
      expectSlots(`Pools of weights ${weight} and 1`, held, [weight * unit, unit], 1);
    },
  }),
  clause({
    id: 'FAIR-4',
    level: 'MUST',
    text: 'Slots that a pool does not need, even from its minimum share, are divided among the other pools.',
    reason: 'A share is not a reservation: no slot is idle while there is work for it.',
    given: fc.record({ maps: fc.constantFrom(2, 4), minMaps: between(0, 12) }),
    examples: [{ maps: 2, minMaps: 8 }],
    async check({ start }, { maps, minMaps }) {
      const model = await start(TWELVE_SLOTS, { pools: { ann: { minMaps } } });
      const held = fill(model, [
        { maps },
        { maps: MANY, user: 'bob' },
        { maps: MANY, user: 'cat' },
      ]);
      const rest = (12 - maps) / 2;
      expectSlots(`A pool with ${maps} maps, and two with many,`, held, [maps, rest, rest]);
    },
  }),
  clause({
    id: 'FAIR-5',
    level: 'MUST',
    text: 'Given `{ pools: { [name]: { minMaps } } }`, a pool below that minimum is served before any pool that is not below its own. The minimum is a lower bound on its fair share, and is not added to it.',
    reason: 'A minimum share is a guarantee that production work relies on.',
    given: fc.record({ minMaps: between(0, 12) }),
    examples: [{ minMaps: 4 }, { minMaps: 10 }],
    async check({ start }, { minMaps }) {
      const model = await start(TWELVE_SLOTS, { pools: { bob: { minMaps } } });
      const held = fill(model, [{ maps: MANY }, { maps: MANY, user: 'bob' }]);
      const share = Math.max(6, minMaps);
      expectSlots(`Pools with minimums of 0 and ${minMaps}`, held, [12 - share, share]);
    },
  }),
  clause({
    id: 'FAIR-6',
    level: 'MUST',
    text: 'Given `{ pools: { [name]: { maxMaps } } }`, the jobs of a pool together hold no more map slots than that, even on an idle cluster.',
    reason: 'A maximum protects what the tasks use outside the cluster, such as a database.',
    given: fc.record({ maxMaps: between(1, 11) }),
    examples: [{ maxMaps: 3 }],
    async check({ start }, { maxMaps }) {
      const model = await start(TWELVE_SLOTS, { pools: { ann: { maxMaps } } });
      const [first, second] = fill(model, [{ maps: MANY }, { maps: MANY }]);
      expectSlots('A pool of two large jobs', [first! + second!], [maxMaps]);
    },
  }),
  clause({
    id: 'FAIR-7',
    level: 'MUST',
    text: "A pool's jobs share its slots by weight: 4, 2, 1, 0.5 and 0.25, from `VERY_HIGH` to `VERY_LOW`.",
    reason:
      'A short job need not wait for a long one, and a low priority slows a job without stopping it.',
    given: fc.constantFrom(
      { priority: 'NORMAL', weight: 1 } as const,
      { priority: 'VERY_HIGH', weight: 4 } as const,
      { priority: 'LOW', weight: 0.5 } as const,
      { priority: 'VERY_LOW', weight: 0.25 } as const,
    ),
    examples: [{ priority: 'HIGH', weight: 2 }] as { priority: Priority; weight: number }[],
    async check({ start }, { priority, weight }) {
      const held = fill(await start(TWELVE_SLOTS), [{ maps: MANY }, { maps: MANY, priority }]);
      const unit = 12 / (weight + 1);
      expectSlots(`A NORMAL job and a ${priority} one`, held, [unit, weight * unit], 1);
    },
  }),
  clause({
    id: 'FAIR-8',
    level: 'MUST',
    text: "Given `{ pools: { [name]: { schedulingMode: 'fifo' } } }`, that pool's slots go to its jobs by priority, and then in the order of submission.",
    reason: 'Batch jobs finish sooner, on average, one after another.',
    async check({ start }) {
      const model = await start(TWELVE_SLOTS, { pools: { ann: { schedulingMode: 'fifo' } } });
      const held = fill(model, [
        { maps: MANY },
        { maps: MANY },
        { maps: 4, priority: 'HIGH' },
        { maps: MANY, user: 'bob' },
      ]);
      expectSlots("Ann's two large jobs, her urgent one of 4 maps, and Bob's", held, [2, 0, 4, 6]);
    },
  }),
  clause({
    id: 'FAIR-9',
    level: 'MUST',
    text: 'Given `maxRunningJobs` under `pools: { [name] }` or `users: { [name] }`, only that many of their jobs get tasks, the earliest first. A job keeps its place until it ends, even if a more urgent job arrives. Then the next job takes the place.',
    reason:
      'Running jobs keep map output on disk. Also, a job that lost its place could hold reduce slots forever.',
    given: fc.record({ under: fc.constantFrom('pools', 'users'), maxRunningJobs: between(1, 2) }),
    examples: ['pools', 'users'].map((under) => ({ under, maxRunningJobs: 1 })),
    async check({ start }, { under, maxRunningJobs }) {
      const model = await start(TWELVE_SLOTS, { [under]: { ann: { maxRunningJobs } } });
      const description = { maps: 2, taskMs: 2 * FILL_MS };
      const jobs = [description, description, description].map((one) => model.submit(one));
      model.run(FILL_MS / 2);
      jobs.push(model.submit({ ...description, priority: 'VERY_HIGH' }));
      model.run(FILL_MS / 2);
      const running = jobs.flatMap((job, index) => (job.attempts.size > 0 ? [index + 1] : []));
      const what = 'Of three jobs and a late, urgent fourth, the list of those that run';
      expectEqual(what, running, [1, 2].slice(0, maxRunningJobs));
      expectFinish(model, jobs);
    },
  }),
];
