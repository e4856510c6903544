import { fair } from '@howdah/scheduler-fair';
import {
  around,
  eachPool,
  inLowerCase,
  offered,
  passingOver,
  preempt,
  reading,
  seeing,
  sharing,
  unchecked,
} from './mistakes.js';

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
