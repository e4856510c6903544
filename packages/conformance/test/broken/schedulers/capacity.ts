import { capacity } from '@howdah/scheduler-capacity';
import {
  allNear,
  around,
  eachQueue,
  fillingReduces,
  inLowerCase,
  makingWay,
  mapValues,
  offered,
  passingOver,
  reading,
  seeing,
  sharing,
} from './mistakes.js';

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
