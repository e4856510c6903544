/* Workloads that reach the edges, whatever the seed. */
import { PRIORITIES } from '@howdah/contracts';
import type { JobDescription } from '../model/job-description.js';
import type { Step } from '../steps.js';
import type { Workload } from '../workloads.js';
import { DAY_MS, HOSTS, NAMES, PAUSES_MS, QUEUES, START_TIMES_MS } from './values.js';

const RUN: Step = { runMs: 600 };
const atOnce = (jobs: readonly JobDescription[]): Step[] => jobs.map((submit) => ({ submit }));

/** Jobs of every shape, on clusters that do not change. */
export const mixedWorkloads: readonly Workload[] = [
  { nodes: 1, slots: 2, jobs: [{ maps: 5, reduces: 3, taskMs: 900 }] },
  {
    nodes: 3,
    slots: 3,
    jobs: [
      { maps: 10, reduces: 3, taskMs: 2100, inputOn: 1, priority: 'VERY_LOW' },
      { maps: 4, reduces: 2, taskMs: 900, user: 'bob', slotsEach: 2, excludedNode: 2 },
      {
        maps: 2,
        reduces: 1,
        taskMs: 2100,
        user: 'cat',
        inputOn: 4,
        priority: 'HIGH',
        isSlow: true,
      },
      { maps: 12, taskMs: 300, inputOn: [1, 2, 5, 6], setUpMs: 900 },
      { maps: 0, reduces: 2, taskMs: 300, user: 'dan' },
    ],
  },
  // Wide maps and wide reduces, in jobs of their own and beside narrow ones.
  ...[
    { slots: 3, reduceSlots: 5 },
    { slots: 5, reduceSlots: 3 },
  ].map((size) => ({
    nodes: 1,
    ...size,
    jobs: [],
    steps: atOnce(
      [1, 2, 3].flatMap((slotsEach) =>
        [2, 1, 3].map((reduceSlotsEach) => {
          const user = slotsEach === reduceSlotsEach ? 'ann' : 'bob';
          return { maps: 2, reduces: 3, taskMs: 300, slotsEach, reduceSlotsEach, user };
        }),
      ),
    ),
  })),
  {
    nodes: 1,
    slots: 300,
    reduceSlots: 40,
    jobs: [{ maps: 18, reduces: 2, taskMs: 600, slotsEach: 17, reduceSlotsEach: 33 }],
  },
];

/** Each name, alone and beside the others. */
export const namedWorkloads: readonly Workload[] = [
  {
    nodes: 2,
    slots: 8,
    hosts: HOSTS[0],
    jobs: [],
    steps: atOnce(
      NAMES.map((user, index) => {
        const priority = PRIORITIES[index % PRIORITIES.length];
        return { maps: 2, reduces: index < 4 ? 1 : 0, taskMs: 300, user, priority, name: user };
      }),
    ),
  },
  {
    nodes: 2,
    slots: 8,
    hosts: HOSTS[1],
    firstJob: 9990,
    jobs: [],
    steps: atOnce([
      ...QUEUES.map((queue) => ({ maps: 1, reduces: 1, taskMs: 300, queue, inputOn: 4 })),
      ...['', ' ', ...NAMES].map((pool) => ({ maps: 1, taskMs: 300, pool })),
    ]),
  },
];

const farJob: JobDescription = { maps: 2, reduces: 1, taskMs: 300, inputOn: 2 };

/** A wait for a nearer slot, or any other, begins just before each hard time, and each long pause. */
export const timedWorkloads: readonly Workload[] = [
  ...START_TIMES_MS.map((startMs) => ({
    nodes: 1,
    slots: 1,
    startMs,
    jobs: [farJob, { ...farJob, inputOn: 3, user: 'bob', priority: 'LOW' as const }],
  })),
  ...[7.5, 3000].map((heartbeatMs) => ({ nodes: 1, slots: 1, heartbeatMs, jobs: [farJob] })),
  ...[25 * DAY_MS, 50 * DAY_MS].map((pauseMs) => ({
    nodes: 1,
    slots: 1,
    jobs: [],
    steps: [{ submit: farJob }, { heartbeatOf: 1 }, { pauseMs }, { submit: farJob }],
  })),
  {
    nodes: 1,
    slots: 2,
    jobs: [],
    steps: PAUSES_MS.flatMap((pauseMs) => [
      { submit: farJob },
      RUN,
      { setClockBackMs: 400 },
      RUN,
      { pauseMs },
    ]),
  },
];

const wideJob: JobDescription = { maps: 3, reduces: 2, taskMs: 900, slotsEach: 3, user: 'bob' };
const narrowJob: JobDescription = { maps: 8, reduces: 2, taskMs: 900, inputOn: 1 };

/** Trackers and jobs change, but no work is lost. */
export const changingWorkloads: readonly Workload[] = [
  // No slots at first, and then trackers that have only one type.
  {
    nodes: 1,
    slots: 0,
    jobs: [narrowJob, wideJob],
    steps: [
      ...[
        { startNode: 2, slots: 1, reduceSlots: 0 },
        RUN,
        { startNode: 3, slots: 0, reduceSlots: 3 },
      ],
      ...[RUN, { startNode: 4, slots: 3, reduceSlots: 0 }],
    ],
  },
  // An idle tracker restarts with more slots, and then with fewer on another rack.
  {
    nodes: 1,
    slots: 1,
    jobs: [{ ...narrowJob, maps: 2 }],
    steps: [
      ...[{ runUntil: 'idle' as const }, { startNode: 1, slots: 4 }, { submit: wideJob }],
      ...[
        { runUntil: 'idle' as const },
        { startNode: 1, slots: 2, reduceSlots: 1, rack: '/rack9' },
      ],
      { submit: { ...narrowJob, inputOn: 3 } },
    ],
  },
  // The job for which a tracker may be kept is killed. So is one that was never in a view.
  {
    nodes: 1,
    slots: 3,
    jobs: [{ maps: 2, taskMs: 2100 }, { ...wideJob, priority: 'VERY_HIGH' }, narrowJob],
    steps: [
      { killJob: 2 },
      { submit: wideJob },
      { killJob: 3 },
      { runMs: 1500 },
      { killJob: 1 },
      { submit: narrowJob },
    ],
  },
  // Priorities change while a reduce holds the only reduce slot.
  {
    nodes: 1,
    slots: 1,
    jobs: [
      { ...narrowJob, maps: 4, slowStart: 0 },
      { ...narrowJob, maps: 2 },
    ],
    steps: [{ setPriorityOf: 2, to: 'VERY_HIGH' }, RUN, { setPriorityOf: 1, to: 'VERY_LOW' }],
  },
  // Jobs of earlier JobTrackers have the same numbers as new ones.
  {
    nodes: 2,
    slots: 3,
    jobs: [],
    steps: atOnce([
      { ...narrowJob, resumed: { number: 1, ageMs: 60 * DAY_MS } },
      { ...wideJob, resumed: { number: 10_002, ageMs: DAY_MS }, isSlow: true },
      ...[wideJob, narrowJob],
    ]),
  },
  // Tasks hold every slot for so long that a scheduler that preempts has cause to.
  {
    nodes: 2,
    slots: 3,
    jobs: [
      {
        maps: 8,
        reduces: 6,
        slowStart: 0,
        priority: 'VERY_LOW',
        resumed: { number: 7, ageMs: DAY_MS },
      },
      ...['bob', 'cat'].map((user) => ({ ...wideJob, user, slowStart: 0, slotsEach: 1 })),
      { ...wideJob, user: 'dan', priority: 'VERY_HIGH' },
    ],
    steps: [11_000, 66_000, 3_700_000].flatMap((pauseMs) => [{ pauseMs }, { runMs: 1500 }]),
  },
];

const hardJobs: readonly JobDescription[] = [{ ...narrowJob, isSlow: true }, wideJob];

/** Attempts, output and trackers are lost. */
export const lossyWorkloads: readonly Workload[] = [
  // A map must run again while its job's reduce holds the last reduce slot.
  ...[1, 2].map((nodes) => ({
    nodes,
    slots: 1,
    jobs: [{ maps: 2 + 2 * nodes, reduces: nodes, taskMs: 900 }],
    steps: [
      { runUntil: 'a reduce runs' as const },
      { submit: { maps: nodes, reduces: 1, taskMs: 900, user: 'bob', priority: 'HIGH' as const } },
      ...[{ loseOutputsOn: 1 }, { loseNode: 2 }],
    ],
  })),
  // The same, after every map has finished once.
  {
    nodes: 1,
    slots: 2,
    jobs: [{ maps: 3, reduces: 3, taskMs: 2100, slowStart: 1 }],
    steps: [{ runUntil: 'a reduce runs' }, RUN, { loseOutputsOn: 1 }],
  },
  {
    nodes: 2,
    slots: 3,
    jobs: [
      { ...narrowJob, maps: 3, taskMs: 300, failures: 3 },
      { ...wideJob, maps: 1, taskMs: 300, failures: 1, backoffMs: 2100 },
      { maps: 2, reduces: 1, taskMs: 300, failures: 4, user: 'cat' },
    ],
  },
  // The only tracker restarts. Then one is blacklisted, and one falls silent.
  {
    nodes: 1,
    slots: 4,
    jobs: hardJobs,
    steps: [
      ...[
        { startNode: 1, slots: 3 },
        RUN,
        { startNode: 2, slots: 4 },
        { startNode: 3, slots: 3 },
        RUN,
      ],
      ...[{ killAttempt: 1 }, { failAttempt: 2 }, { markNode: 2, as: 'blacklisted' as const }, RUN],
      ...[{ markNode: 1, as: 'silent' as const }, RUN],
    ],
  },
  // The tracker that may be kept for a wide task is lost, or comes back too small for it.
  ...[{ loseNode: 1 }, { startNode: 1, slots: 1 }].map((loss) => ({
    nodes: 1,
    slots: 3,
    jobs: [
      { maps: 2, reduces: 2, taskMs: 2100, slowStart: 0 },
      { ...wideJob, slowStart: 0 },
    ],
    steps: [loss, { startNode: 2, slots: 3 }],
  })),
];

/** One workload of each kind, for the clauses whose trials cost more. */
export const fewWorkloads: readonly Workload[] = [
  mixedWorkloads[1]!,
  changingWorkloads.at(-1)!,
  ...lossyWorkloads.slice(3, 5),
];

/** All but the workloads that differ only in their start time. */
export const edgeWorkloads: readonly Workload[] = [
  ...mixedWorkloads,
  ...namedWorkloads,
  ...timedWorkloads.slice(0, 1),
  ...timedWorkloads.slice(-1),
  ...changingWorkloads,
  ...lossyWorkloads,
];
