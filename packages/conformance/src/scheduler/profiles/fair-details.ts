import { PRIORITIES } from '@howdah/contracts';
import type { JobDescription } from '../model/job-description.js';
import { hasShares } from '../shares.js';
import { clause } from '../subject.js';
import { cases, heartbeatsOf, manyMaps, manyReduces, type Case } from './cases.js';

const [ann, bob, cat] = [manyMaps(), manyMaps({ user: 'bob' }), manyMaps({ user: 'cat' })];
const reducing = [manyReduces(), manyReduces({ user: 'bob' })];
const small = (more?: Partial<JobDescription>): JobDescription => ({ maps: 2, ...more });

/** Jobs fill a tracker of twelve slots. */
function twelve(options: object, jobs: JobDescription[], expected: Case['expected']): Case {
  return { slots: 12, options, jobs, expected };
}

/** One of ten trackers asks twice. */
function lightLoad(options: object, job: JobDescription, expected: Case['expected']): Case {
  return { nodes: 10, slots: 4, options, jobs: [job], steps: heartbeatsOf(1, 1), expected };
}

/** More of how Hadoop's `FairScheduler` divides the slots. */
export const fairDetailClauses = [
  clause({
    id: 'FAIR-17',
    level: 'MUST',
    text: 'Pools and their jobs share the reduce slots in the same way, separately from the map slots. A pool may have any name, and names that differ in case are different pools.',
    reason:
      'A job that gets its maps and no reduces has gained nothing, and users choose their own names.',
    ...cases(
      twelve({}, [manyReduces(), ...reducing], { reduces: [3, 3, 6] }),
      twelve({ pools: { bob: { minMaps: 10 } } }, reducing, { reduces: [6, 6] }),
      twelve(
        { pools: { labs: { weight: 2 } } },
        ['constructor', '__proto__', 'ann', 'Ann', '7', '007'].map((user) => manyMaps({ user })),
        { maps: [2, 2, 2, 2, 2, 2] },
      ),
    ),
  }),
  clause({
    id: 'FAIR-18',
    level: 'SHOULD',
    text: "`minReduces` and `maxReduces` are for reduce slots what `minMaps` and `maxMaps` are for map slots. Of the pools below their minimum, the one that holds the smallest fraction of what it can use of it is served first. All shares and limits count slots, and not tasks. A task that would pass its pool's maximum makes the pool's later jobs wait.",
    reason:
      'Minimums that the cluster cannot meet shrink together, and a large task costs what it takes.',
    ...cases(
      twelve({ pools: { bob: { minReduces: 10 } } }, reducing, { reduces: [2, 10] }),
      twelve({ pools: { ann: { maxReduces: 3 } } }, reducing, { reduces: [3, 9] }),
      twelve({ pools: { bob: { minMaps: 18 }, cat: { minMaps: 6 } } }, [ann, bob, cat], {
        maps: [0, 9, 3],
      }),
      twelve({ pools: { ann: { minMaps: 18 }, bob: { minMaps: 18 } } }, [{ maps: 6 }, bob], {
        maps: [3, 9],
      }),
      twelve({}, [manyMaps({ slotsEach: 2 }), bob], { maps: [6, 6] }),
      twelve({ maxMapsPerHeartbeat: 1 }, [manyMaps({ slotsEach: 2 }), bob], { maps: [6, 6] }),
      twelve({}, [manyMaps({ slotsEach: 2 }), ann], { maps: [6, 6] }),
      twelve(
        { pools: { ann: { maxMaps: 5, schedulingMode: 'fifo' } } },
        [manyMaps({ slotsEach: 2 }), ann, bob],
        { maps: [4, 0, 8] },
      ),
      {
        slots: 31,
        jobs: PRIORITIES.map((priority) => manyMaps({ priority })),
        expected: { maps: [16, 8, 4, 2, 1] },
      },
    ),
  }),
  clause({
    id: 'FAIR-19',
    level: 'SHOULD',
    text: '`userMaxJobsDefault`, `poolMaxJobsDefault` and `defaultPoolSchedulingMode` apply to the users and pools that have no such option of their own. Of the jobs that wait for a place, the most urgent gets it.',
    reason: "The cluster's owner does not know every user in advance.",
    ...cases(
      twelve(
        { userMaxJobsDefault: 1, users: { bob: { maxRunningJobs: 2 } } },
        ['ann', 'ann', 'bob', 'bob', 'bob'].map((user, index) =>
          small({ user, pool: `pool${index}` }),
        ),
        { maps: [2, 0, 2, 2, 0] },
      ),
      twelve(
        { poolMaxJobsDefault: 1 },
        [small(), small({ user: 'bob', pool: 'ann' }), small({ user: 'cat' })],
        { maps: [2, 0, 2] },
      ),
      twelve({ poolMaxJobsDefault: 1 }, [small(), small({ priority: 'HIGH' })], { maps: [0, 2] }),
      {
        ...twelve({ poolMaxJobsDefault: 2 }, [small()], { maps: [2, 2] }),
        steps: [{ runMs: 300 }, { submit: small() }, { runMs: 300 }],
      },
      twelve(
        { defaultPoolSchedulingMode: 'fifo', pools: { bob: { schedulingMode: 'fair' } } },
        [ann, ann, bob, bob],
        { maps: [6, 0, 3, 3] },
      ),
    ),
  }),
  clause({
    id: 'FAIR-20',
    level: 'SHOULD',
    text: "Given `poolNameProperty`, a job that names no pool is in the one that this key of its `conf` names, or else in `default`. The keys of a job's queue stand for its `queue`. Spaces around a pool's name are ignored.",
    reason: 'A cluster can then be shared between teams or queues, and not between users.',
    ...cases(
      ...['mapred.job.queue.name', 'mapreduce.job.queuename'].map((poolNameProperty) =>
        twelve(
          { poolNameProperty },
          ['a', 'a', 'b'].map((queue) => manyMaps({ queue })),
          { maps: [3, 3, 6] },
        ),
      ),
      twelve(
        {
          poolNameProperty: 'mapred.job.name',
          pools: { x: { weight: 5 }, default: { weight: 3 }, y: { weight: 4 } },
        },
        [manyMaps({ name: ' x ', pool: ' ' }), ann, manyMaps({ name: 'x', pool: ' y ' })],
        { maps: [5, 3, 4] },
      ),
    ),
  }),
  clause({
    id: 'FAIR-21',
    level: 'SHOULD',
    text: "`checkJobSubmission` refuses a job whose user or pool may run no jobs, or whose tasks take more slots than its pool's maximum. Given `allowUndeclaredPools: false`, it refuses one whose pool is neither `default` nor in `pools`.",
    reason: 'Such a job would wait forever, and its user would not learn why.',
    ...cases(
      twelve({ users: { ann: { maxRunningJobs: 0 } } }, [ann, bob], { refused: [1] }),
      twelve({ pools: { ann: { maxRunningJobs: 0 } } }, [ann, bob], { refused: [1] }),
      twelve(
        { pools: { ann: { maxMaps: 2, maxReduces: 0 } } },
        [small({ slotsEach: 3 }), small({ slotsEach: 2 }), small({ reduces: 1 })],
        { refused: [1, 3] },
      ),
      twelve(
        { allowUndeclaredPools: false, pools: { labs: {} } },
        ['constructor', 'labs', 'default'].map((pool) => small({ pool })),
        { refused: [1] },
      ),
    ),
  }),
  clause({
    id: 'FAIR-22',
    level: 'SHOULD',
    text: "Given `sizeBasedWeight: true`, a job's weight is multiplied by log2(1 + the slots that it could use). Given `newJobBoost: { factor, durationMs }`, it is multiplied by `factor` until the job is that old.",
    reason: 'The first helps large jobs, and the second short ones.',
    ...cases(
      twelve({}, [{ maps: 63 }, { maps: 1023 }], { maps: [6, 6] }),
      {
        slots: 16,
        options: { sizeBasedWeight: true },
        jobs: [{ maps: 63 }, { maps: 1023 }],
        expected: { maps: [6, 10] },
      },
      {
        slots: 4,
        options: { sizeBasedWeight: true },
        jobs: [{ maps: 3 }, { maps: 7 }],
        expected: { order: [1, 2, 2, 1] },
      },
      {
        ...twelve({ newJobBoost: { factor: 3, durationMs: 3000 } }, [ann], { maps: [3, 9] }),
        steps: [{ pauseMs: 3000 }, { submit: ann }, { runMs: 300 }],
      },
    ),
  }),
  clause({
    id: 'FAIR-23',
    level: 'SHOULD',
    text: "A tracker is filled only as far as the pools' demand would fill the cluster. A heartbeat launches at most `maxMapsPerHeartbeat` maps and `maxReducesPerHeartbeat` reduces. If the next task takes more slots than are free, no other job gets them.",
    reason: 'A small job spreads over the cluster, and small tasks do not starve a large one.',
    ...cases(
      lightLoad({}, { maps: 10 }, { maps: [1] }),
      lightLoad({}, { maps: 11 }, { maps: [2] }),
      lightLoad({}, { maps: 11, slotsEach: 2 }, { maps: [4] }),
      lightLoad({ pools: { ann: { maxMaps: 10 } } }, ann, { maps: [1] }),
      {
        ...twelve(
          { maxMapsPerHeartbeat: 3, maxReducesPerHeartbeat: 2 },
          [manyReduces({ maps: 40 })],
          { maps: [3], reduces: [2] },
        ),
        steps: heartbeatsOf(1),
      },
      {
        slots: 4,
        jobs: [small()],
        steps: [
          { runMs: 300 },
          { submit: { ...bob, slotsEach: 3 } },
          { submit: cat },
          { runMs: 300 },
        ],
        expected: { maps: [2, 0, 0] },
      },
    ),
  }),
  clause({
    id: 'FAIR-26',
    level: 'SHOULD',
    text: '`shares` gives each pool that has running jobs, in order of name, with those jobs and its fair share. A job that waits for a place is left out.',
    reason: 'The web page shows users why their job has the slots that it has.',
    needs: hasShares,
    ...cases(
      twelve(
        { pools: { ann: { weight: 2, maxRunningJobs: 2 }, cat: { minReduces: 9 } } },
        [
          manyReduces({ user: 'cat', maps: 1, slotsEach: 2, reduceSlotsEach: 1 }),
          ann,
          manyReduces(),
          ann,
          bob,
        ],
        {
          shares: [
            ['ann', [2, 3], 6.67, 3],
            ['bob', [5], 3.33, 0],
            ['cat', [1], 2, 9],
          ],
        },
      ),
      twelve({ pools: { ann: { maxMaps: 5 } } }, [ann, small({ user: 'bob' })], {
        shares: [
          ['ann', [1], 5, 0],
          ['bob', [2], 2, 0],
        ],
      }),
      twelve({ pools: { ann: { weight: 1e-4 }, bob: { weight: 3e-4 } } }, [ann, bob], {
        shares: [
          ['ann', [1], 3, 0],
          ['bob', [2], 9, 0],
        ],
      }),
    ),
  }),
];
