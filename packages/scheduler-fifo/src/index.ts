/**
 * Hadoop's default scheduler, `JobQueueTaskScheduler`: jobs are served by priority, and then in the
 * order of their submission. It never preempts.
 *
 * @example
 * ```ts
 * import { fifo } from '@howdah/scheduler-fifo';
 * import { simulateCluster } from '@howdah/simulator';
 *
 * const cluster = await simulateCluster({ scheduler: fifo });
 * ```
 *
 * @packageDocumentation
 */
import {
  HowdahError,
  PRIORITIES,
  readSettings,
  settingTypes,
  type Decision,
  type JobView,
  type Locality,
  type Scheduler,
  type SchedulerOptions,
  type SchedulerSetting,
  type SchedulerView,
  type TaskType,
} from '@howdah/contracts';
import { isNearlyFull, loadCap } from './load.js';

const settings = {
  capacityPad: {
    keys: [
      'mapred.jobtracker.taskalloc.capacitypad',
      'mapreduce.jobtracker.taskscheduler.taskalloc.capacitypad',
    ],
    type: settingTypes.number(0, 1),
    default: 0.01,
    description: 'The fraction of maps for which a nearly full cluster keeps slots, for retries.',
  },
} as const satisfies Record<string, SchedulerSetting>;

/** The options of {@link fifo}. An option overrides the key in `conf` that means the same. */
export interface FifoOptions extends SchedulerOptions {
  /**
   * Hadoop's `mapred.jobtracker.taskalloc.capacitypad`: the fraction of maps for which a nearly
   * full cluster keeps slots, for retries. From 0 to 1; 0.01 by default.
   */
  readonly capacityPad?: number;
}

const LOCALITY_REASONS: Readonly<Record<Locality, string>> = {
  'node-local': '; its input is on this node',
  'rack-local': '; its input is on this rack',
  'off-switch': '; its input is on another rack, and FIFO does not wait for a nearer slot',
  anywhere: '',
};

/**
 * Makes a first-in, first-out scheduler. It remembers nothing between heartbeats.
 *
 * ```text
 * queue:  [ job 2, HIGH ] [ job 1, NORMAL ] [ job 3, NORMAL ]
 *           ^ each free slot goes to the first job that has a task for it
 * ```
 *
 * @example
 * ```ts
 * const cluster = await createCluster({ scheduler: fifo({ capacityPad: 0 }) });
 * ```
 *
 * @throws `INVALID_ARGUMENT`
 * @see [Schedulers](manual:schedulers#fifo)
 * @see [FIFO-1 and the clauses after it](manual:spec/scheduler#fifo-1)
 */
export function fifo(options: FifoOptions = {}): Scheduler {
  const { conf = {}, capacityPad = readSettings(settings, conf).capacityPad } = options;
  if (!(capacityPad >= 0 && capacityPad <= 1)) {
    const problem = `capacityPad must be a number from 0 to 1, not ${capacityPad}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  return {
    assign(view) {
      const queue = view.jobs.toSorted(byPriorityThenAge);
      const maxMaps = isNearlyFull(view, capacityPad) ? 1 : Infinity;
      return [...launches(view, queue, 'map', maxMaps), ...launches(view, queue, 'reduce', 1)];
    },
  };
}
fifo.settings = settings;

/** The sort is stable and jobs come in the order of their ids, so the lower id wins a tie. */
function byPriorityThenAge(a: JobView, b: JobView): number {
  const byPriority = PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority);
  return byPriority || a.submittedMs - b.submittedMs;
}

/** Fills the tracker's slots of one type from the head of the queue. */
function* launches(
  view: SchedulerView,
  queue: readonly JobView[],
  type: TaskType,
  maxTasks: number,
): Generator<Decision> {
  const { total, free } = view.tracker.slots[type];
  const cap = loadCap(view, type);
  let busySlots = total - free;
  let launched = 0;
  if (busySlots >= cap) return;

  for (const [ahead, job] of queue.entries()) {
    const { slotsEach } = job.tasks[type];
    if (slotsEach > total) continue;
    for (const { task, locality, isSpeculative } of job.candidates(type)) {
      // If later jobs took each slot as it came free, a task that needs several would never start.
      if (busySlots + slotsEach > total) return;
      yield {
        action: 'launch',
        task,
        reason: describePosition(job, ahead) + LOCALITY_REASONS[locality],
      };
      busySlots += slotsEach;
      // Stop after one off-switch or speculative task: the next tracker may be better for the rest.
      if (locality === 'off-switch' || isSpeculative) return;
      if (++launched === maxTasks || busySlots >= cap) return;
    }
  }
}

function describePosition({ priority }: JobView, ahead: number): string {
  const position = ahead === 0 ? 'first in the queue' : 'no job ahead of it has more to run here';
  return priority === 'NORMAL' ? position : `${position}, at priority ${priority}`;
}

/** The factory that is used when this adapter is loaded by its module's name. */
export default fifo;
