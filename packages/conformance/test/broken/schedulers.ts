import { capacity } from '@howdah/scheduler-capacity';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { shortestJobFirst } from '../support/shortest-job-first.js';

/** A correct scheduler with its `assign` wrapped. `make` is called again for each one. */
const around = (correct, make) => (options) => {
  const inner = correct(options);
  return { assign: make((view) => inner.assign(view), options) };
};
const plain = (make) => around(shortestJobFirst, make);

/** A correct scheduler that is shown each job wrongly. */
const seeing = (correct, change) =>
  around(correct, (assign) => (view) => {
    return assign({ ...view, jobs: view.jobs.map((job) => ({ ...job, ...change(job, view) })) });
  });

/** The same, for each candidate. `change` gives a list, so that it can drop one. */
const offered = (correct, change) =>
  seeing(correct, (job) => ({
    *candidates(type) {
      for (const candidate of job.candidates(type)) yield* change(candidate, job, type);
    },
  }));

/** A correct scheduler that reads its options wrongly. */
const reading =
  (correct, change) =>
  (options = {}) =>
    correct({ ...options, ...change(options) });
const mapValues = (record = {}, change) =>
  Object.fromEntries(
    Object.entries(record).map(([name, own]) => [name, { ...own, ...change(own) }]),
  );
const eachPool = (change) => reading(fair, ({ pools }) => ({ pools: mapValues(pools, change) }));
const eachQueue = (change) =>
  reading(capacity, ({ queues }) => ({ queues: queues && mapValues(queues, change) }));

const launch = (task) => ({ action: 'launch', task, reason: 'its turn' });
const preempt = (attempt) => ({ action: 'preempt', attempt, reason: 'in the way' });
const withSlots = (view, change) => {
  const { map, reduce } = view.tracker.slots;
  return {
    ...view,
    tracker: { ...view.tracker, slots: { map: change(map), reduce: change(reduce) } },
  };
};
const withCounts = ({ tasks }, change) => ({ tasks: mapValues(tasks, change) });
const only = (type, decisions) => decisions.filter(({ task }) => task?.includes(`_${type[0]}_`));

/** When a later job waits, kills a map of the first. */
const makingWay = (assign) => (view) => {
  const [first, ...later] = view.jobs;
  const [victim] = first?.runningAttempts('map') ?? [];
  const isWanted = later.some(({ tasks }) => tasks.map.runnable > 0 && tasks.map.running === 0);
  return [...assign(view), ...(victim && isWanted ? [preempt(victim.attempt)] : [])];
};

const fillingReduces = (assign) => (view) => [
  ...only('map', assign(view)),
  ...only('reduce', shortestJobFirst().assign(view)),
];

const passingOver = (correct) =>
  seeing(correct, (job, { tracker }) => ({
    candidates: (type) =>
      job.tasks[type].slotsEach > tracker.slots[type].free ? [] : job.candidates(type),
  }));

const inLowerCase = (correct) => seeing(correct, ({ user }) => ({ user: user.toLowerCase() }));

const allNear = (candidate) => [{ ...candidate, locality: 'node-local' }];

/** A correct scheduler that serves the jobs in the order of `keyOf`, the lowest first. */
const ordering = (makeKeyOf) => () => {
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
const sharing =
  (shares, correct = shortestJobFirst) =>
  (options) => {
    const inner = correct(options);
    return { assign: (view) => inner.assign(view), shares };
  };
const unchecked = (correct) => around(correct, (assign) => assign);

let sharedTurn = 0;
let sharedClockMs = 0;

export const brokenSchedulers = {
  'SCHED-1': {
    'is async': plain((assign) => async (view) => assign(view)),
    'returns nothing when it has nothing to say': plain((assign) => (view) => {
      const decisions = assign(view);
      return decisions.length > 0 ? decisions : undefined;
    }),
    'gives no reason': plain(
      (assign) => (view) => assign(view).map((one) => ({ ...one, reason: '' })),
    ),
  },
  'SCHED-2': {
    'takes the first candidate forevery slot': seeing(shortestJobFirst, (job) => ({
      candidates: (type) => [...job.candidates(type)].map((_, __, [first]) => first),
    })),
    'makes up the ids of reduces': seeing(shortestJobFirst, (job) => ({
      candidates: (type) =>
        type === 'reduce' && job.tasks.reduce.total > 0 && job.tasks.reduce.running === 0
          ? [{ task: `${job.id.replace('job', 'task')}_r_000000` }]
          : job.candidates(type),
    })),
  },
  'SCHED-3': {
    'fills the total of slots, not the free ones': plain(
      (assign) => (view) => assign(withSlots(view, ({ total }) => ({ total, free: total }))),
    ),
    'forgets slotsEach': seeing(shortestJobFirst, (job) =>
      withCounts(job, () => ({ slotsEach: 1 })),
    ),
    "takes a reduce to be as wide as its job's maps": seeing(shortestJobFirst, (job) =>
      withCounts(job, () => ({ slotsEach: job.tasks.map.slotsEach })),
    ),
    "remembers each host's number of slots": plain((assign) => {
      const first = new Map();
      return (view) => {
        const { host, slots } = view.tracker;
        if (!first.has(host)) first.set(host, slots.map.total);
        const extra = first.get(host) - slots.map.total;
        return assign(
          withSlots(view, (own) =>
            own === slots.map ? { ...own, free: own.free + Math.max(0, extra) } : own,
          ),
        );
      };
    }),
    'counts the free slots again for each job': plain(
      (assign) => (view) => view.jobs.flatMap((job) => assign({ ...view, jobs: [job] })),
    ),
  },
  'SCHED-4': {
    'preempts a task, not an attempt': plain((assign) => (view) => {
      const asTask = (attempt) => attempt.replace('attempt', 'task').replace(/_\d+$/, '');
      return makingWay(assign)(view).map((one) =>
        one.attempt ? preempt(asTask(one.attempt)) : one,
      );
    }),
    'preempts its victim again until the slot is free': plain((assign) => {
      let victim;
      return (view) => {
        victim ??= makingWay(() => [])(view)[0];
        if (view.tracker.slots.map.free > 0) victim = undefined;
        return [...assign(view), ...(victim ? [victim] : [])];
      };
    }),
  },
  'SCHED-5': {
    'has no queue called default': () => ({ ...shortestJobFirst(), queues: ['batch'] }),
    'takes only plain names': () => ({
      ...shortestJobFirst(),
      checkJobSubmission({ user }) {
        if (!/^\w+$/.test(user)) throw new Error('That is not a user.');
      },
    }),
    'demands a key of its own': () => ({
      ...shortestJobFirst(),
      checkJobSubmission({ conf }) {
        if (!conf['deadline']) throw new Error('A job needs a deadline.');
      },
    }),
  },
  'SCHED-6': {
    'forgets its waits after two seconds with no heartbeat': () => {
      let [inner, lastMs] = [fair(), 0];
      return {
        assign(view) {
          if (view.nowMs - lastMs > 2000) inner = fair();
          lastMs = view.nowMs;
          return inner.assign(view);
        },
      };
    },
    'keeps the time in 32 bits': around(
      fair,
      (assign) => (view) => assign({ ...view, nowMs: view.nowMs | 0 }),
    ),
    'divides by the number of maps': offered(shortestJobFirst, (one, { tasks: { map } }, type) =>
      type === 'map' || map.finished / map.total >= 0.05 ? [one] : [],
    ),
    'waits forever for a node-local slot': offered(shortestJobFirst, (candidate) =>
      ['node-local', 'anywhere'].includes(candidate.locality) ? [candidate] : [],
    ),
    'forgets the reduces': plain((assign) => (view) => only('map', assign(view))),
    'has no queue for the lowest priority': offered(shortestJobFirst, (candidate, { priority }) =>
      priority === 'VERY_LOW' ? [] : [candidate],
    ),
  },
  'SCHED-7': {
    'gives no quota back for a failed attempt': () => {
      let launched = 0;
      const inner = offered(shortestJobFirst, (one, { tasks: { map, reduce } }) =>
        launched - map.finished - reduce.finished < 1000 ? [one] : [],
      )();
      return { assign: (view) => inner.assign(view).filter(() => ++launched) };
    },
    'never launches a task twice': () => {
      const launched = new Set();
      const inner = offered(shortestJobFirst, (one) => (launched.has(one.task) ? [] : [one]))();
      const note = (decision) => launched.add(decision.task) && decision;
      return { assign: (view) => inner.assign(view).map(note) };
    },
    'is done with the maps once a reduce runs': offered(shortestJobFirst, (one, { tasks }, type) =>
      type === 'map' && tasks.reduce.running > 0 ? [] : [one],
    ),
  },
  'SCHED-8': {
    'looks only at the 256 newest jobs': plain(
      (assign) => (view) => assign({ ...view, jobs: view.jobs.slice(-256) }),
    ),
    'orders by the number in the id': ordering(
      () =>
        ({ id }) =>
          Number(id.split('_')[2]),
    ),
    'lets the newest job win a tie': plain(
      (assign) => (view) => assign({ ...view, jobs: view.jobs.toReversed() }),
    ),
  },
  'SCHED-9': {
    'asks only the first job': plain(
      (assign) => (view) => assign({ ...view, jobs: view.jobs.slice(0, 1) }),
    ),
    'waits half a minute for locality': () => fair({ nodeDelayMs: 15_000, rackDelayMs: 15_000 }),
  },
  'SCHED-10': {
    ...Object.fromEntries(
      Object.entries({
        'Date.now': () => Date.now(),
        'new Date': () => new Date().getTime(),
        'performance.now': () => performance.now(),
        'process.hrtime': () => 1000 * process.hrtime()[0],
      }).map(([name, now]) => [
        `turns the queue round after a minute of ${name}`,
        ordering(() => {
          const startMs = now();
          return ({ id }) => (now() - startMs > 60_000 ? -1 : 1) * Number(id.slice(-4));
        }),
      ]),
    ),
    'forgets in shares the users who have no job': () => {
      const inner = shortestJobFirst();
      const waits = new Map();
      return {
        assign(view) {
          for (const { user } of view.jobs) waits.set(user, (waits.get(user) ?? 0) + 1);
          forgetIdle(view.jobs);
          const reason = `the users have waited for ${[...waits.values()].join()} heartbeats`;
          return inner.assign(view).map((one) => ({ ...one, reason }));
        },
        shares(jobs) {
          forgetIdle(jobs);
          return [];
        },
      };
      function forgetIdle(jobs) {
        for (const user of waits.keys())
          if (!jobs.some((job) => job.user === user)) waits.delete(user);
      }
    },
    'very rarely skips a heartbeat': plain(
      (assign) => (view) => (Math.random() < 1e-6 ? [] : assign(view)),
    ),
    'starts a new count on a timer': plain((assign) => {
      let turn = 0;
      setInterval(() => (turn = 0), 3_600_000).unref();
      return (view) => assign(view).map((one) => ({ ...one, reason: `turn ${++turn}` }));
    }),
    'counts a call of shares as a turn': () => {
      let turn = 0;
      const inner = shortestJobFirst();
      return {
        assign: (view) => inner.assign(view).map((one) => ({ ...one, reason: `turn ${++turn}` })),
        shares: () => (turn++, []),
      };
    },
    'keeps the last time in the module, and resets it in the factory': plain((assign) => {
      sharedClockMs = 0;
      return (view) => {
        const reason = `${view.nowMs - sharedClockMs} ms have passed`;
        sharedClockMs = view.nowMs;
        return assign(view).map((one) => ({ ...one, reason }));
      };
    }),
    'chooses with Math.random': plain((assign) => (view) => {
      const reason = `it drew the ticket ${Math.random()}`;
      return assign(view).map((decision) => ({ ...decision, reason }));
    }),
    'keeps its count of turns in the module': plain(
      (assign) => (view) => assign(view).map((one) => ({ ...one, reason: `turn ${++sharedTurn}` })),
    ),
  },
  'SCHED-11': {
    'writes a default into the conf': () => ({
      ...shortestJobFirst(),
      checkJobSubmission: ({ conf }) => void (conf['deadline'] ??= '0'),
    }),
    'sorts the jobs in place': plain((assign) => (view) => {
      view.jobs.sort((a, b) => a.tasks.map.total - b.tasks.map.total);
      return assign(view);
    }),
    'counts down the free slots in the view': plain((assign) => (view) => {
      const decisions = assign(view);
      view.tracker.slots.map.free -= only('map', decisions).length;
      return decisions;
    }),
  },
  'SCHED-12': {
    'keeps each job as it first saw it': plain((assign) => {
      const known = new Map();
      const first = (job) => known.get(job.id) ?? known.set(job.id, job).get(job.id);
      return (view) => assign({ ...view, jobs: view.jobs.map(first) });
    }),
    'goes on with the list of the last heartbeat': () => {
      let rest;
      return {
        assign({ jobs, tracker }) {
          if (jobs.length === 0 || tracker.slots.map.free === 0) return [];
          rest ??= jobs[0].candidates('map')[Symbol.iterator]();
          const { value } = rest.next();
          if (!value) rest = undefined;
          return value ? [launch(value.task)] : [];
        },
      };
    },
  },
  'SCHED-13': {
    'takes the running attempts for an array': seeing(shortestJobFirst, (job) => ({
      newest: job.runningAttempts('map').at(-1),
    })),
    'takes the time for a whole number': plain(
      (assign) => (view) => (BigInt(view.nowMs), assign(view)),
    ),
    'assumes that there is a job': plain((assign) => (view) => {
      const shortest = view.jobs.reduce((a, b) => (b.tasks.map.total < a.tasks.map.total ? b : a));
      return assign({ ...view, jobs: [shortest] });
    }),
    'groups by user in a plain object': plain((assign) => (view) => {
      const byUser = {};
      for (const job of view.jobs) (byUser[job.user] ??= []).push(job);
      return assign({ ...view, jobs: Object.values(byUser).flat() });
    }),
    'takes a runnable job to have a candidate': plain((assign) => (view) => {
      const near = (job) => [...job.candidates('map')][0].locality === 'node-local';
      const jobs = view.jobs.filter((job) => job.tasks.map.runnable > 0 && near(job));
      return assign(jobs.length > 0 ? { ...view, jobs } : view);
    }),
  },
  'SCHED-14': {
    'spreads the candidates into an array': seeing(shortestJobFirst, (job) => ({
      candidates: (type) => [...job.candidates(type)],
    })),
  },
  'SCHED-15': {
    'returns a map of the shares': sharing((jobs) => new Map(jobs.map(({ user }) => [user, 1]))),
    'gives only the names': sharing((jobs) => jobs.map(({ user }) => user)),
  },
  'SCHED-16': {
    'divides by the demand for reduces': sharing((jobs, { map, reduce }) => {
      const demand = jobs.reduce((sum, { tasks }) => sum + tasks.reduce.runnable, 0);
      return [{ name: 'all', terms: '', jobs, slots: { map, reduce: (reduce * demand) / demand } }];
    }),
  },
  'SCHED-17': {
    'compares ids as text': ordering(
      () =>
        ({ id }, { jobs }) =>
          jobs.filter((other) => other.id < id).length,
    ),
  },
};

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

export const brokenFairs = {
  'FAIR-1': { 'shares between jobs, not users': seeing(fair, ({ id }) => ({ user: id })) },
  'FAIR-2': { 'ignores the pool key': seeing(fair, () => ({ conf: {} })) },
  'FAIR-3': {
    'ignores weights': eachPool(() => ({ weight: 1 })),
    'multiplies by the weight': eachPool(({ weight = 1 }) => ({ weight: 1 / weight })),
  },
  'FAIR-4': {
    'caps each pool at an equal part': around(fair, (_, options) => (view) => {
      const maxMaps = Math.ceil(view.clusterSlots.map.total / Math.max(1, view.jobs.length));
      const pools = Object.fromEntries(view.jobs.map(({ user }) => [user, { maxMaps }]));
      return fair({ ...options, pools }).assign(view);
    }),
  },
  'FAIR-5': {
    'starves a pool of its minimum': eachPool(() => ({ minMaps: 0 })),
    'takes the minimum for a maximum too': eachPool(({ minMaps }) => ({ maxMaps: minMaps })),
  },
  'FAIR-6': {
    'is off by one at the maximum': eachPool(({ maxMaps }) => ({ maxMaps: maxMaps + 1 })),
  },
  'FAIR-7': {
    'ignores priority': seeing(fair, () => ({ priority: 'NORMAL' })),
    'is FIFO within a pool': reading(fair, () => ({ defaultPoolSchedulingMode: 'fifo' })),
  },
  'FAIR-8': { 'ignores the mode': eachPool(() => ({ schedulingMode: 'fair' })) },
  'FAIR-9': {
    "forgets the users' limits": reading(fair, () => ({ users: {} })),
    'chooses the running jobs again at each heartbeat': around(
      fair,
      (_, options) => (view) => fair(options).assign(view),
    ),
  },
  'FAIR-10': {
    'counts heartbeats, not time': around(fair, (assign) => {
      let heartbeats = 0;
      return (view) => assign({ ...view, nowMs: 300 * heartbeats++ });
    }),
    'waits for the node, but not for the rack': reading(fair, () => ({ rackDelayMs: 0 })),
  },
  'FAIR-11': {
    'starts the wait again at each heartbeat': around(
      fair,
      (_, options) => (view) => fair(options).assign(view),
    ),
    'treats its own rack as far': offered(fair, (one) => [{ ...one, locality: 'off-switch' }]),
  },
  'FAIR-12': {
    'preempts without the option': reading(fair, () => ({ preemption: true })),
    'does not wait for the timeout': eachPool(() => ({ minSharePreemptionTimeoutMs: 0 })),
  },
  'FAIR-13': {
    'takes the timeout for seconds': eachPool(({ minSharePreemptionTimeoutMs: ms }) => ({
      minSharePreemptionTimeoutMs: ms * 1000,
    })),
  },
  'FAIR-14': {
    'preempts only for minimums': reading(fair, () => ({
      fairSharePreemptionTimeoutMs: undefined,
    })),
    'never preempts for a share of one slot': around(fair, (assign) => (view) => {
      const isSmall = view.clusterSlots.map.total < 4;
      return assign(view).filter(({ action }) => !isSmall || action === 'launch');
    }),
  },
  'FAIR-15': {
    'kills the oldest': seeing(fair, (job) => ({
      runningAttempts: (type) =>
        [...job.runningAttempts(type)].map((one) => ({ ...one, startedMs: -one.startedMs })),
    })),
    'kills more while the preempted attempts stop': seeing(fair, (job) => ({
      tasks: {
        ...job.tasks,
        map: { ...job.tasks.map, running: [...job.runningAttempts('map')].length },
      },
    })),
  },
  'FAIR-16': {
    'kills for any pool that holds nothing': around(fair, (assign) => (view) => {
      const [victim] = view.jobs.flatMap((job) => [...job.runningAttempts('map')]);
      const isWanted = view.jobs.some(({ tasks }) => tasks.map.running === 0);
      const decisions = assign(view);
      return victim && isWanted && decisions.length === 0 ? [preempt(victim.attempt)] : decisions;
    }),
  },
  'FAIR-17': { "ignores the case of a user's name": inLowerCase(fair) },
  'FAIR-18': { 'has no minimum for reduces': eachPool(() => ({ minReduces: 0 })) },
  'FAIR-19': {
    "ignores the users' default": reading(fair, () => ({ userMaxJobsDefault: undefined })),
  },
  'FAIR-20': {
    'always names pools by user': reading(fair, () => ({ poolNameProperty: undefined })),
  },
  'FAIR-21': { 'accepts any job': unchecked(fair) },
  'FAIR-22': { 'ignores the boost': reading(fair, () => ({ newJobBoost: undefined })) },
  'FAIR-23': { 'passes over a task that does not fit': passingOver(fair) },
  'FAIR-24': { 'makes a retry wait': offered(fair, (one) => [{ ...one, isRetry: false }]) },
  'FAIR-25': { 'preempts at every heartbeat': reading(fair, () => ({ preemptionIntervalMs: 0 })) },
  'FAIR-26': { 'lists no pool': sharing(() => [], fair) },
  'FAIR-27': {
    'preempts only maps': around(
      fair,
      (assign) => (view) => assign(view).filter(({ attempt }) => !attempt?.includes('_r_')),
    ),
  },
};

export const brokenCapacities = {
  'CAP-1': {
    'splits the cluster equally': eachQueue(() => ({ capacity: 50 })),
  },
  'CAP-2': { 'never lends': eachQueue((own) => ({ maximumCapacity: own.capacity })) },
  'CAP-3': { 'ignores the maximum': eachQueue(() => ({ maximumCapacity: 100 })) },
  'CAP-4': {
    'limits each job, not each user': seeing(capacity, ({ id }) => ({ user: id })),
    'ignores the factor': eachQueue(() => ({ userLimitFactor: 1 })),
  },
  'CAP-5': {
    'lets the first user take all': eachQueue(() => ({ minimumUserLimitPercent: 100 })),
    'divides among any number of users': eachQueue(() => ({ minimumUserLimitPercent: 1 })),
  },
  'CAP-6': {
    'always honours priority': eachQueue(() => ({ supportsPriority: true })),
    'never does': eachQueue(() => ({ supportsPriority: false })),
  },
  'CAP-7': { 'takes borrowed slots back by force': around(capacity, makingWay) },
  'CAP-8': {
    'passes over a task that does not fit': passingOver(capacity),
  },
  'CAP-9': {
    'fills every reduce slot at once': around(capacity, fillingReduces),
    'fills a tracker with far maps': offered(capacity, allNear),
  },
  'CAP-10': {
    'does not wait': reading(capacity, () => ({ localityWaitMs: 0 })),
    'starts the wait again at each heartbeat': around(
      capacity,
      (_, options) => (view) => capacity(options).assign(view),
    ),
  },
  'CAP-11': {
    'gives each queue the whole limit': reading(capacity, ({ maximumSystemJobs }) => ({
      maximumSystemJobs: 2 * maximumSystemJobs,
    })),
  },
  'CAP-12': {
    'accepts any job': (options) => ({ assign: capacity(options).assign }),
    'counts the job itself among the others': (options) => {
      const inner = capacity(options);
      return {
        ...inner,
        checkJobSubmission: (job, others) => inner.checkJobSubmission(job, [...others, job]),
      };
    },
  },
  'CAP-13': {
    'scales the capacities to 100': reading(capacity, ({ queues }) => {
      const total = Object.values(queues).reduce((sum, own) => sum + own.capacity, 0);
      return { queues: mapValues(queues, (own) => ({ capacity: (100 * own.capacity) / total })) };
    }),
  },
  'CAP-14': { "ignores the case of a user's name": inLowerCase(capacity) },
  'CAP-15': {
    'lets the first queue win a tie': (options) =>
      capacity({
        queues: mapValues(options.queues, () => ({
          capacity: 100 / Object.keys(options.queues).length,
        })),
      }),
  },
  'CAP-16': {
    "lets a later job pass one at its user's limit": seeing(capacity, ({ id }) => ({ user: id })),
  },
  'CAP-17': {
    'never ends a reservation': reading(capacity, () => ({ reservationExpiryMs: 1e12 })),
  },
  'CAP-18': {
    'ignores the limit for a heartbeat': reading(capacity, () => ({
      maximumTasksPerHeartbeat: undefined,
    })),
  },
  'CAP-19': { 'makes a retry wait': offered(capacity, (one) => [{ ...one, isRetry: false }]) },
  'CAP-20': {
    'ignores the limit on active tasks': eachQueue(() => ({ maximumActiveTasks: undefined })),
  },
  'CAP-21': { 'lists no queue': sharing(() => [], capacity) },
};
