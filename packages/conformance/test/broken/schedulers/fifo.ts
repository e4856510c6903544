import { fifo } from '@howdah/scheduler-fifo';
import {
  allNear,
  around,
  fillingReduces,
  makingWay,
  offered,
  passingOver,
  reading,
  seeing,
  withCounts,
} from './mistakes.js';

export const brokenFifos = {
  'FIFO-1': {
    'ignores priority': seeing(fifo, () => ({ priority: 'NORMAL' })),
    'serves the newest first': seeing(fifo, (job) => ({ submittedMs: -Number(job.id.slice(-4)) })),
  },
  'FIFO-2': {
    'prefers any job with local input': seeing(fifo, (job) => {
      const [best] = job.candidates('map');
      return best?.locality === 'node-local' ? { priority: 'VERY_HIGH' } : {};
    }),
  },
  'FIFO-3': {
    'fills a tracker with far maps': offered(fifo, allNear),
    'fills a tracker with speculative maps': offered(fifo, (one) => [
      { ...one, isSpeculative: false },
    ]),
  },
  'FIFO-4': { 'fills every reduce slot at once': around(fifo, fillingReduces) },
  'FIFO-5': {
    'fills the first tracker that asks': around(
      fifo,
      (assign) => (view) => assign({ ...view, clusterSlots: view.tracker.slots, trackerCount: 1 }),
    ),
    'gives one map at a time': around(fifo, (assign) => (view) => assign(view).slice(0, 1)),
  },
  'FIFO-6': { 'makes way for an urgent job': around(fifo, makingWay) },
  'FIFO-7': {
    'remembers the first priority of each job': around(fifo, (assign) => {
      const first = new Map();
      const priorityOf = ({ id, priority }) => first.get(id) ?? first.set(id, priority).get(id);
      return (view) =>
        assign({ ...view, jobs: view.jobs.map((job) => ({ ...job, priority: priorityOf(job) })) });
    }),
  },
  'FIFO-8': {
    'counts finished tasks as load': seeing(fifo, (job) =>
      withCounts(job, () => ({ finished: 0 })),
    ),
  },
  'FIFO-9': { 'keeps no slots free': reading(fifo, () => ({ capacityPad: 0 })) },
  'FIFO-10': { 'passes over a task that does not fit': passingOver(fifo) },
};
