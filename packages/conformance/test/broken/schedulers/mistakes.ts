/* Ways to make a broken scheduler from a correct one. */
import { capacity } from '@howdah/scheduler-capacity';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { shortestJobFirst } from '../../support/shortest-job-first.js';

/** A correct scheduler with its `assign` wrapped. `make` is called again for each one. */
export const around = (correct, make) => (options) => {
  const inner = correct(options);
  return { assign: make((view) => inner.assign(view), options) };
};
export const plain = (make) => around(shortestJobFirst, make);

/** A correct scheduler that is shown each job wrongly. */
export const seeing = (correct, change) =>
  around(correct, (assign) => (view) => {
    return assign({ ...view, jobs: view.jobs.map((job) => ({ ...job, ...change(job, view) })) });
  });

/** The same, for each candidate. `change` gives a list, so that it can drop one. */
export const offered = (correct, change) =>
  seeing(correct, (job) => ({
    *candidates(type) {
      for (const candidate of job.candidates(type)) yield* change(candidate, job, type);
    },
  }));

/** A correct scheduler that reads its options wrongly. */
export const reading =
  (correct, change) =>
  (options = {}) =>
    correct({ ...options, ...change(options) });
export const mapValues = (record = {}, change) =>
  Object.fromEntries(
    Object.entries(record).map(([name, own]) => [name, { ...own, ...change(own) }]),
  );
export const eachPool = (change) =>
  reading(fair, ({ pools }) => ({ pools: mapValues(pools, change) }));
export const eachQueue = (change) =>
  reading(capacity, ({ queues }) => ({ queues: queues && mapValues(queues, change) }));

export const launch = (task) => ({ action: 'launch', task, reason: 'its turn' });
export const preempt = (attempt) => ({ action: 'preempt', attempt, reason: 'in the way' });
export const withSlots = (view, change) => {
  const { map, reduce } = view.tracker.slots;
  return {
    ...view,
    tracker: { ...view.tracker, slots: { map: change(map), reduce: change(reduce) } },
  };
};
export const withCounts = ({ tasks }, change) => ({ tasks: mapValues(tasks, change) });
export const only = (type, decisions) =>
  decisions.filter(({ task }) => task?.includes(`_${type[0]}_`));

/** When a later job waits, kills a map of the first. */
export const makingWay = (assign) => (view) => {
  const [first, ...later] = view.jobs;
  const [victim] = first?.runningAttempts('map') ?? [];
  const isWanted = later.some(({ tasks }) => tasks.map.runnable > 0 && tasks.map.running === 0);
  return [...assign(view), ...(victim && isWanted ? [preempt(victim.attempt)] : [])];
};

export const fillingReduces = (assign) => (view) => [
  ...only('map', assign(view)),
  ...only('reduce', shortestJobFirst().assign(view)),
];

export const passingOver = (correct) =>
  seeing(correct, (job, { tracker }) => ({
    candidates: (type) =>
      job.tasks[type].slotsEach > tracker.slots[type].free ? [] : job.candidates(type),
  }));

export const inLowerCase = (correct) =>
  seeing(correct, ({ user }) => ({ user: user.toLowerCase() }));

export const allNear = (candidate) => [{ ...candidate, locality: 'node-local' }];

/** A correct scheduler that serves the jobs in the order of `keyOf`, the lowest first. */
export const ordering = (makeKeyOf) => () => {
  const keyOf = makeKeyOf();
  const inner = fifo();
  return {
    assign(view) {
      const jobs = view.jobs.map((job) => ({ ...job, submittedMs: keyOf(job, view) }));
      return inner.assign({ ...view, jobs });
    },
  };
};

/** A correct scheduler with a `shares` that is not. */
export const sharing =
  (shares, correct = shortestJobFirst) =>
  (options) => {
    const inner = correct(options);
    return { assign: (view) => inner.assign(view), shares };
  };
export const unchecked = (correct) => around(correct, (assign) => assign);
