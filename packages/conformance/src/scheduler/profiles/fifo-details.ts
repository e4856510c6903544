import { DAY_MS } from '../inputs/values.js';
import type { JobDescription } from '../model/job-description.js';
import { clause } from '../subject.js';
import { cases, heartbeatsOf, manyMaps, manyReduces, type Case } from './cases.js';

/** One of ten trackers asks three times. */
const lightLoad = (jobs: JobDescription[], expected: Case['expected']): Case => ({
  ...{ nodes: 10, slots: 4, jobs, steps: heartbeatsOf(1, 1, 1), expected },
});

/** Each tracker asks once, so the last one finds the cluster nearly full. */
function filling(nodes: number, job: JobDescription, held: number, options?: object): Case {
  const steps = heartbeatsOf(...[1, 2, 3, 4].slice(0, nodes));
  return { nodes, slots: 4, options, jobs: [job], steps, expected: { maps: [held] } };
}

/** More of FIFO's order, and how Hadoop's `JobQueueTaskScheduler` loads the trackers. */
export const fifoDetailClauses = [
  clause({
    id: 'FIFO-7',
    level: 'MUST',
    text: "The order of FIFO-1 holds for reduces too. It follows a change of priority, and depends neither on a job's user nor on when the scheduler first saw it.",
    reason: 'Users raise the priority of a job that is waiting, and expect it to be next.',
    ...cases(
      { slots: 1, jobs: [manyReduces(), manyReduces()], expected: { reduces: [1, 0] } },
      {
        slots: 1,
        jobs: [manyReduces(), manyReduces({ priority: 'HIGH' })],
        expected: { reduces: [0, 1] },
      },
      {
        slots: 1,
        jobs: [manyMaps({ taskMs: 600 }), manyMaps()],
        steps: [{ runMs: 300 }, { setPriorityOf: 2, to: 'HIGH' }, { runMs: 1500 }],
        expected: { maps: [0, 1] },
      },
      {
        slots: 1,
        jobs: [manyMaps({ setUpMs: 300 }), manyMaps({ taskMs: 600 })],
        expected: { maps: [1, 0] },
      },
      {
        slots: 1,
        jobs: [manyMaps({ resumed: { number: 500, ageMs: 30 * DAY_MS } }), manyMaps()],
        expected: { maps: [1, 0] },
      },
      {
        slots: 1,
        jobs: [
          manyMaps({ priority: 'LOW', resumed: { number: 1, ageMs: 400 * DAY_MS } }),
          manyMaps(),
        ],
        expected: { maps: [0, 1] },
      },
      {
        slots: 1,
        firstJob: 98,
        jobs: ['zoe', '7', 'ann', 'zoe'].map((user) => ({ maps: 1, taskMs: 300, user })),
        expected: { order: [1, 2, 3, 4] },
      },
    ),
  }),
  clause({
    id: 'FIFO-8',
    level: 'SHOULD',
    text: "The limit of FIFO-5 holds for a busy tracker and for reduces too. It counts the slots that all unfinished tasks take, but a job's reduces only once they may start. A task of several slots may start below the limit and end above it.",
    reason: 'Otherwise a tracker that asks twice would take the work of a small job for itself.',
    ...cases(
      lightLoad([{ maps: 11 }], { maps: [2] }),
      lightLoad([{ maps: 5, slotsEach: 2 }], { maps: [2] }),
      lightLoad([{ maps: 11, slotsEach: 2 }], { maps: [4] }),
      lightLoad([{ maps: 12, taskMs: 0 }], { order: [1, 1, 1, 1] }),
      lightLoad([{ maps: 1, taskMs: 0, failures: 1, backoffMs: 900 }, { maps: 10 }], {
        maps: [0, 2],
      }),
      lightLoad([{ maps: 1, reduces: 40 }, manyReduces({ reduces: 10 })], { reduces: [0, 1] }),
      lightLoad([manyReduces({ reduces: 1 }), manyReduces({ reduces: 10 })], { reduces: [1, 1] }),
      lightLoad([manyReduces({ reduces: 2 }), manyReduces({ reduces: 9 })], { reduces: [2, 0] }),
    ),
  }),
  clause({
    id: 'FIFO-9',
    level: 'SHOULD',
    text: "A cluster of more than three trackers is nearly full when its free map slots are at most `capacityPad` times the maps of the jobs that have reduces, and at most the asking tracker's slots. A heartbeat then launches only one map. The option `capacityPad` is 0.01 by default.",
    reason: 'A failed map delays every reduce of its job, so it should find a slot soon.',
    ...cases(
      filling(4, { maps: 400, reduces: 1 }, 13),
      filling(4, { maps: 399, reduces: 1 }, 16),
      filling(4, { maps: 400 }, 16),
      filling(3, { maps: 400, reduces: 1 }, 12),
      filling(4, { maps: 400, reduces: 1 }, 16, { capacityPad: 0 }),
      filling(4, { maps: 16, reduces: 1 }, 13, { capacityPad: 1 }),
    ),
  }),
  clause({
    id: 'FIFO-10',
    level: 'SHOULD',
    text: 'If the next task takes more slots than are free, later jobs get none of them. A job delays no other on a tracker that is too small for its tasks.',
    reason: 'Slots become free one at a time, and small tasks would take each of them.',
    ...cases(
      {
        slots: 4,
        jobs: [{ maps: 2 }, { maps: 1, slotsEach: 3 }, manyMaps()],
        expected: { maps: [2, 0, 0] },
      },
      { slots: 4, jobs: [{ maps: 1, slotsEach: 3 }, manyMaps()], expected: { maps: [3, 1] } },
      { slots: 4, jobs: [{ maps: 1, slotsEach: 5 }, manyMaps()], expected: { maps: [0, 4] } },
    ),
  }),
];
