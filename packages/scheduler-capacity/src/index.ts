/**
 * Hadoop's `CapacityTaskScheduler`: each queue is guaranteed a percentage of the slots, and may
 * borrow idle ones. Within a queue jobs go in order, up to a limit for each user. It never
 * preempts.
 *
 * @example
 * ```ts
 * import { capacity } from '@howdah/scheduler-capacity';
 *
 * const scheduler = capacity({
 *   queues: { default: { capacity: 70 }, labs: { capacity: 30, userLimitFactor: 2 } },
 * });
 * ```
 *
 * @packageDocumentation
 */
import { HowdahError, type Scheduler, type TaskType } from '@howdah/contracts';
import { Admission } from './admission.js';
import { LocalityWait } from './locality-wait.js';
import { Offer } from './offer.js';
import { checkOptions, queuesOf, type CapacityOptions } from './options.js';
import { Reservations } from './reservations.js';
import { configuredOptions, settings } from './settings.js';
import { capacitySlotsOf, QueueUsage } from './usage.js';

export type { CapacityOptions, QueueOptions } from './options.js';

const MAX_AUTO_WAIT_MS = 15_000;

/**
 * Makes a capacity scheduler. With no options it has one queue, `default`.
 *
 * ```text
 * 10 slots --> queue default, 70%: 7 slots --> job 1, then job 3
 *          \-> queue labs,    30%: 3 slots --> job 2
 * ```
 *
 * @example
 * ```ts
 * const queues = { default: { capacity: 70 }, labs: { capacity: 30 } };
 * const cluster = await createCluster({ scheduler: capacity({ queues }) });
 * ```
 *
 * @throws `INVALID_ARGUMENT`
 * @see [Schedulers](manual:schedulers#capacity)
 * @see [CAP-1 and the clauses after it](manual:spec/scheduler#cap-1)
 */
export function capacity(options: CapacityOptions = {}): Scheduler {
  checkOptions(options);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return capacityScheduler({ ...configuredOptions(options), ...Object.fromEntries(given) });
}
capacity.settings = settings;

function capacityScheduler(options: CapacityOptions): Scheduler {
  const queues = queuesOf(options);
  const { heartbeatMs = 300, trackerExpiryMs = 10_000, maximumSystemJobs = 3000 } = options;
  // In a heartbeat and a half, every tracker with a free slot will have asked for work.
  const autoWaitMs = Math.min(MAX_AUTO_WAIT_MS, Math.ceil(1.5 * heartbeatMs));
  const { localityWaitMs = autoWaitMs, reservationExpiryMs = trackerExpiryMs } = options;
  const { maximumTasksPerHeartbeat = Infinity, maximumTasksAfterOffSwitch = 0 } = options;
  const names = queues.map(({ name }) => name);
  const admissions = queues.map((queue) => new Admission(queue, maximumSystemJobs));
  const wait = new LocalityWait(localityWaitMs);
  const reservations = {
    map: new Reservations(reservationExpiryMs),
    reduce: new Reservations(reservationExpiryMs),
  };

  return {
    queues: names,

    checkJobSubmission(job, others) {
      const admission = admissions[names.indexOf(job.queue)];
      if (admission) return admission.check(job, others);
      const remedy = `Set mapred.job.queue.name to one of: ${names.join(', ')}.`;
      throw new HowdahError('INVALID_JOB', `There is no queue "${job.queue}". ${remedy}`);
    },

    shares: (jobs, { map, reduce }) =>
      queues.map((queue) => ({
        name: queue.name,
        terms: `a queue with a capacity of ${queue.capacity}%, which may borrow up to ${queue.maximumCapacity}%`,
        jobs: jobs.filter((job) => job.queue === queue.name),
        slots: { map: capacitySlotsOf(queue, map), reduce: capacitySlotsOf(queue, reduce) },
      })),

    assign(view) {
      wait.keepOnly(view.jobs);
      const active = admissions.map((admission) => ({
        queue: admission.queue,
        jobs: admission.activate(view.jobs),
      }));
      const offer = (type: TaskType): Offer => {
        const { total } = view.clusterSlots[type];
        const usages = active.map(({ queue, jobs }) => new QueueUsage(queue, jobs, type, total));
        return new Offer(view, type, usages, reservations[type], wait);
      };
      return [
        ...offer('map').launches(maximumTasksPerHeartbeat, maximumTasksAfterOffSwitch),
        ...offer('reduce').launches(1, 0),
      ];
    },
  };
}

/** The factory that is used when this adapter is loaded by its module's name. */
export default capacity;
