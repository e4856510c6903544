/* Workloads in which two things meet: each kind of event, and a state that is large or contested. */
import type { JobDescription } from '../model/job-description.js';
import type { Step } from '../steps.js';
import type { Workload } from '../workloads.js';

const smallJobOf = (user: string): JobDescription => ({ maps: 3, reduces: 1, taskMs: 300, user });
const times = (length: number, step: (index: number) => Step): Step[] =>
  Array.from({ length }, (_, index) => step(index));

/** Their tasks never end, so these jobs are as large at the last step, and are killed then. */
const largeStates: readonly (readonly Step[])[] = [
  [{ submit: { maps: 70_000, reduces: 1100, slowStart: 0 } }],
  // With the small ones, these are just too few for a refusal.
  times(45, () => ({ submit: { maps: 1200, reduces: 30, slotsEach: 2, priority: 'VERY_HIGH' } })),
  times(45, (index) => ({ submit: { maps: 30, user: `user${index}`, setUpMs: Infinity } })),
  times(300, (index) => ({ submit: { maps: 2, inputOn: 3, user: `user${index % 150}` } })),
  [{ startNode: 3, slots: 300 }, { submit: { maps: 300, reduces: 300, slowStart: 0 } }],
];

const everyEvent: readonly Step[] = [
  { submit: smallJobOf('ann') },
  { runMs: 300 },
  { submit: { ...smallJobOf('bob'), priority: 'VERY_HIGH', slotsEach: 2 } },
  { failAttempt: 1 },
  { pauseMs: 660_000 },
  { setPriorityOf: 1, to: 'VERY_LOW' },
  { killAttempt: 2 },
  { submit: { ...smallJobOf('ann'), inputOn: 4 } },
  { markNode: 2, as: 'blacklisted' },
  { setClockBackMs: 500 },
  { loseNode: 3 },
  { startNode: 1, slots: 4 },
  { killJob: 1 },
  { submit: smallJobOf('cat') },
];

/** Each kind of event happens, with a heartbeat after it, while the cluster is large in some way. */
export const largeWorkloads: readonly Workload[] = largeStates.map((state) => ({
  nodes: 2,
  slots: 3,
  jobs: [],
  steps: [...state, ...everyEvent.flatMap((step) => [step, { heartbeatOf: 1 }])],
}));

const USERS = ['ann', 'bob', 'cat'];
const submitFor = (user: string): Step => ({
  submit: { ...smallJobOf(user), maps: 8, inputOn: user === 'bob' ? 3 : undefined },
});

const undoneChanges: readonly (readonly Step[])[] = [
  // The oldest job is the only one of its user.
  ...USERS.map((user) => [{ killJob: 1 }, submitFor(user)]),
  [...times(3, () => ({ killJob: 1 })), ...USERS.map(submitFor)],
  [submitFor('dan'), { killJob: 4 }],
  (['VERY_HIGH', 'VERY_LOW', 'NORMAL'] as const).map((to) => ({ setPriorityOf: 2, to })),
  (['blacklisted', 'working'] as const).map((as) => ({ markNode: 1, as })),
  [{ startNode: 2, slots: 9 }, { loseNode: 2 }],
];

/** While three users wait for one slot, things change and change back between two heartbeats. */
export const unseenChanges: Workload = {
  nodes: 1,
  slots: 1,
  jobs: [],
  steps: [...USERS.map(submitFor), ...undoneChanges.flatMap((steps) => [{ runMs: 600 }, ...steps])],
};
