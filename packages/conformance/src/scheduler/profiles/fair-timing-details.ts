import type { JobDescription } from '../model/job-description.js';
import type { Step } from '../steps.js';
import { clause } from '../subject.js';
import { cases, heartbeatsOf, manyMaps, manyReduces, type Case } from './cases.js';
import { FILL_MS } from './common.js';

const DELAYS = { nodeDelayMs: 900, rackDelayMs: 1500 };
const PREEMPTING = { preemption: true, preemptionIntervalMs: 0 };
const FOR_SHARE = { ...PREEMPTING, fairSharePreemptionTimeoutMs: 600 };
const AT_EACH_HEARTBEAT = { ...FOR_SHARE, preemptionIntervalMs: 300 };
const FOR_MINIMUM = { ...PREEMPTING, defaultMinSharePreemptionTimeoutMs: 600 };

const ann = manyMaps();
const of = (user: string, more?: Partial<JobDescription>): JobDescription =>
  manyMaps({ user, ...more });
const [bob, cat, dan] = [of('bob'), of('cat'), of('dan')];
const times = (count: number, value: number): number[] => Array<number>(count).fill(value);

/** When the tasks of one job start. Node 3 is on the rack of node 1, and node 2 is not. */
function delayed(job: JobDescription, startsMs: number[], more?: Partial<Case>): Case {
  return { slots: 1, options: DELAYS, jobs: [job], expected: { startsMs }, ...more };
}

/** Some jobs fill a tracker, and others arrive at 0.3 s. So a timeout of 0.6 s is over at 1.2 s. */
function crowded(
  slots: number,
  options: object,
  [jobs, later]: [JobDescription[], JobDescription[]],
  expected: Case['expected'],
  then: Step[] = [{ runMs: 4500 }],
): Case {
  const steps = [{ runMs: 300 }, ...later.map((submit) => ({ submit })), ...then];
  return { slots, options, jobs, steps, expected };
}

/** More of delay scheduling and preemption in Hadoop's `FairScheduler`. */
export const fairTimingDetailClauses = [
  clause({
    id: 'FAIR-24',
    level: 'SHOULD',
    text: 'Both delays are 450 ms by default. While a job waits, the next one gets the slot. A job does not wait again for a distance that it has accepted, until it gets a nearer slot. Retries, speculative maps and reduces do not wait, and do not change what the job has accepted. Nor does a pool wait that has been starved past a timeout.',
    reason: 'A wait that cannot help only leaves a slot idle.',
    ...cases(
      delayed({ maps: 1, inputOn: 3 }, [600], { options: { nodeDelayMs: undefined } }),
      delayed({ maps: 1, inputOn: 2 }, [900], { options: undefined }),
      delayed({ maps: 2, inputOn: 3 }, [900, 900], { slots: 2 }),
      delayed({ maps: 2, inputOn: 3 }, [900, 2400], { nodes: 2 }),
      delayed({ maps: 3, reduces: 1, inputOn: 2, taskMs: 300 }, [2400, 2700, 2700, 3000]),
      delayed({ maps: 1, inputOn: 1, isSlow: true }, [0, 0], { nodes: 2 }),
      delayed({ maps: 2, inputOn: 1 }, [0, 0, 2400], {
        ...{ nodes: 2, slots: 2, steps: [...heartbeatsOf(1), { loseNode: 1 }, { runMs: 3000 }] },
      }),
      delayed({ maps: 3, inputOn: 2 }, [2400, 2700, 5100], {
        steps: [
          { runMs: 2700 },
          { startNode: 2, slots: 1 },
          { startNode: 3, slots: 1 },
          { runMs: 3000 },
        ],
      }),
      delayed({ maps: 1, inputOn: 2 }, [900], {
        options: { ...DELAYS, ...FOR_MINIMUM, pools: { ann: { minMaps: 1 } } },
      }),
      {
        slots: 2,
        options: DELAYS,
        jobs: [manyMaps({ inputOn: 2 }), manyMaps({ inputOn: 1 })],
        expected: { maps: [0, 2] },
      },
    ),
  }),
  clause({
    id: 'FAIR-25',
    level: 'SHOULD',
    text: 'Preemption begins at the first heartbeat after the timeout, which for a minimum is `defaultMinSharePreemptionTimeoutMs` unless the pool has its own. Rounds that preempt are `preemptionIntervalMs` apart, 15 s by default. It works for reduces too, counts free slots as given, frees only whole tasks, and takes no pool below its share rounded down. A pool whose share is under one slot gets one only from a pool that keeps its whole share. The freed slots go to the pools below their minimum, and then to the starved ones. A pool stays starved until it has its share.',
    reason:
      'Each attempt that is killed is work thrown away, so it must help the pool that starves.',
    ...cases(
      // When, and how often.
      crowded(2, FOR_SHARE, [[ann], [bob]], { maps: [1, 1], killsMs: [1200] }),
      crowded(2, FOR_SHARE, [[manyReduces()], [manyReduces({ user: 'bob' })]], {
        reduces: [1, 1],
        killsMs: [1200],
      }),
      crowded(4, { ...FOR_MINIMUM, pools: { bob: { minMaps: 3 } } }, [[ann], [bob]], {
        maps: [1, 3],
        killsMs: times(3, 1200),
      }),
      crowded(
        4,
        { ...FOR_MINIMUM, pools: { bob: { minMaps: 3 } } },
        [[ann], [of('bob', { maps: 1 })]],
        { maps: [3, 1], killsMs: [1200] },
      ),
      crowded(2, { ...PREEMPTING, pools: { bob: { minMaps: 1 } } }, [[ann], [bob]], {
        killsMs: [],
      }),
      crowded(2, { fairSharePreemptionTimeoutMs: 600 }, [[ann], [bob]], { killsMs: [] }),
      ...[3000, undefined].map((preemptionIntervalMs) =>
        crowded(
          3,
          { ...FOR_SHARE, preemptionIntervalMs },
          [[ann], [bob]],
          { killsMs: [1200, 1200 + (preemptionIntervalMs ?? 15_000)] },
          [...[{ runMs: 1200 }, { submit: cat }, { runMs: 16_000 }]],
        ),
      ),
      // Half of the share is enough, but less is made up to the whole.
      crowded(
        4,
        FOR_SHARE,
        [
          [{ maps: 3 }, of('bob', { maps: 1 })],
          [ann, bob],
        ],
        { killsMs: [] },
      ),
      crowded(
        6,
        FOR_SHARE,
        [
          [{ maps: 5 }, of('bob', { maps: 1 })],
          [ann, bob],
        ],
        { maps: [3, 1, 0, 2], killsMs: [1200, 1200] },
      ),
      crowded(8, FOR_SHARE, [[ann], [of('bob', { maps: 1 })]], { maps: [7, 1], killsMs: [1200] }),
      crowded(3, { ...FOR_SHARE, pools: { bob: { weight: 2 } } }, [[ann], [bob]], {
        maps: [1, 2],
        killsMs: [1200, 1200],
      }),
      crowded(8, FOR_SHARE, [[{ maps: 2, taskMs: 1200 }, ann], [bob]], { killsMs: [1200, 1200] }),
      crowded(8, FOR_SHARE, [[ann], [of('bob', { maps: 3 })]], { killsMs: times(3, 1200) }, [
        { runMs: 3000 },
        { submit: bob },
        { runMs: 1500 },
      ]),
      crowded(
        12,
        FOR_SHARE,
        [
          [{ maps: 10 }, of('cat', { maps: 2 })],
          [ann, bob, cat],
        ],
        { killsMs: times(4, 1200) },
      ),
      // Who gets the slots: first a pool below its minimum, and a starved one only up to its share.
      crowded(
        4,
        { ...FOR_SHARE, pools: { cat: { minMaps: 2 } } },
        [[ann], [bob]],
        { maps: [2, 0, 2] },
        [{ runMs: 1200 }, { submit: cat }, { runMs: 900 }],
      ),
      crowded(3, FOR_SHARE, [[{ maps: 3, taskMs: 1200 }], [ann, bob]], { maps: [0, 2, 1] }),
      // Who loses.
      crowded(6, FOR_SHARE, [[ann, of('bob', { maps: 2 })], [cat]], {
        maps: [2, 2, 2],
        killsMs: [1200, 1200],
      }),
      crowded(6, FOR_SHARE, [[ann, bob], [cat]], { maps: [2, 2, 2], killsMs: [1200, 1200] }),
      crowded(4, FOR_SHARE, [[{ maps: 2 }, { maps: 2 }], [of('bob', { maps: 1 })]], {
        maps: [2, 1, 1],
      }),
      // Shares of less than one slot.
      crowded(1, FOR_SHARE, [[ann], [bob]], { killsMs: [] }),
      crowded(2, FOR_SHARE, [[ann], [bob, cat]], { maps: [1, 1, 0], killsMs: [1200] }),
      crowded(3, FOR_SHARE, [[ann], [bob, cat, dan]], {
        maps: [1, 1, 1, 0],
        killsMs: [1200, 1200],
      }),
      crowded(2, { ...FOR_SHARE, pools: { ann: { weight: 3 } } }, [[ann], [bob]], { killsMs: [] }),
      crowded(
        4,
        { ...FOR_SHARE, pools: { big: { weight: 6 } } },
        [[ann, bob, cat, dan], [of('big')]],
        { maps: [1, 1, 0, 0, 2], killsMs: [1200, 1200] },
      ),
      // Tasks of several slots.
      crowded(
        8,
        { ...FOR_MINIMUM, pools: { bob: { minMaps: 2 } } },
        [[manyMaps({ slotsEach: 2 })], [bob]],
        { killsMs: [1200] },
      ),
      crowded(
        8,
        FOR_SHARE,
        [
          [{ maps: 7 }, of('bob', { maps: 1 })],
          [ann, of('bob', { slotsEach: 2 })],
        ],
        { killsMs: [1200, 1200] },
      ),
      crowded(2, FOR_SHARE, [[ann], [of('bob', { slotsEach: 2 })]], { killsMs: [] }),
      crowded(6, FOR_SHARE, [[ann], [of('bob', { slotsEach: 2 })]], {
        maps: [4, 2],
        killsMs: [1200, 1200],
      }),
      crowded(8, FOR_SHARE, [[manyMaps({ slotsEach: 2 })], [bob]], {
        maps: [4, 4],
        killsMs: [1200, 1200],
      }),
      crowded(6, FOR_SHARE, [[ann], [bob, of('bob', { slotsEach: 2 })]], {
        killsMs: times(3, 1200),
      }),
      // A slot that comes free at the heartbeat that preempts, and slots that are free elsewhere.
      crowded(
        10,
        { ...FOR_MINIMUM, preemptionIntervalMs: 15_000, pools: { bob: { minMaps: 5 } } },
        [[{ maps: 9 }, { maps: 1, taskMs: 1200 }], [bob]],
        { killsMs: times(4, 1200) },
      ),
      crowded(
        4,
        { ...FOR_MINIMUM, pools: { bob: { minMaps: 3 } } },
        [[ann], [bob]],
        { killsMs: [1200] },
        [...[{ startNode: 2, slots: 2 }, { markNode: 2, as: 'silent' as const }, { runMs: 1500 }]],
      ),
    ),
  }),
  clause({
    id: 'FAIR-27',
    level: 'MUST',
    text: "FAIR-14 and FAIR-15 hold for reduces too. A pool's newest attempt is preempted first, whichever of its jobs it belongs to.",
    reason: 'Reduces hold their slots longest, and an old job may have new attempts.',
    ...cases(
      crowded(
        4,
        AT_EACH_HEARTBEAT,
        [[manyReduces()], [manyReduces({ user: 'bob' })]],
        { reduces: [2, 2] },
        [{ runMs: 2 * FILL_MS }],
      ),
      {
        slots: 2,
        options: AT_EACH_HEARTBEAT,
        jobs: [{ maps: 1, setUpMs: 3000 }, { maps: 1 }],
        steps: [{ runMs: FILL_MS }, { submit: bob }, { runMs: FILL_MS }],
        expected: { maps: [0, 1, 1] },
      },
    ),
  }),
];
