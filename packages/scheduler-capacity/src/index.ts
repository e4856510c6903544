/**
 * Hadoop's `CapacityTaskScheduler`: each queue is promised a percentage of the slots, and may borrow
 * idle ones. Within a queue jobs go in order, up to a limit for each user. It never preempts.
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
import { queuesOf, type CapacityOptions } from './options.js';
import { Reservations } from './reservations.js';
import { capacitySlotsOf, QueueUsage } from './usage.js';

export type { CapacityOptions, QueueOptions } from './options.js';

/**
 * A capacity scheduler. With no options it has one queue, `default`.
 * @throws `INVALID_ARGUMENT`
 */
export function capacity(options: CapacityOptions = {}): Scheduler {
  const queues = queuesOf(options);
  const { maximumSystemJobs = 3000, localityWaitMs = 450, reservationExpiryMs = 10_000 } = options;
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
        terms: `a queue promised ${queue.capacity}%, which may borrow up to ${queue.maximumCapacity}%`,
        jobs: jobs.filter((job) => job.queue === queue.name),
        slots: { map: capacitySlotsOf(queue, map), reduce: capacitySlotsOf(queue, reduce) },
      })),

    assign(view) {
      wait.keepOnly(view.jobs);
      const active = admissions.map((admission) => admission.activate(view.jobs));
      const offer = (type: TaskType): Offer => {
        const { total } = view.clusterSlots[type];
        const usages = queues.map((queue, at) => new QueueUsage(queue, active[at]!, type, total));
        return new Offer(view, type, usages, reservations[type], wait);
      };
      return [
        ...offer('map').launches(maximumTasksPerHeartbeat, maximumTasksAfterOffSwitch),
        ...offer('reduce').launches(1, 0),
      ];
    },
  };
}

/** The factory, for whoever loads this adapter by its module's name. */
export default capacity;
