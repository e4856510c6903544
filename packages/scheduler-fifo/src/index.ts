/**
 * Hadoop's default scheduler, `JobQueueTaskScheduler`: jobs are served by priority, and then in the
 * order of their submission. It never preempts.
 *
 * @example
 * ```ts
 * import { fifo } from '@howdah/scheduler-fifo';
 *
 * const decisions = fifo().assign(view);
 * // [{ action: 'launch', task: 'task_..._m_000000', reason: 'first in the queue; its input is ...' }]
 * ```
 *
 * @packageDocumentation
 */
import {
  HowdahError,
  PRIORITIES,
  type Decision,
  type JobView,
  type Locality,
  type Scheduler,
  type SchedulerView,
  type TaskType,
} from '@howdah/contracts';
import { isNearlyFull, loadCap } from './load.js';

/** What {@link fifo} takes. */
export interface FifoOptions {
  /**
   * Hadoop's `mapred.jobtracker.taskalloc.capacitypad`: the share of maps for whose retries a little
   * room is left when the cluster is nearly full. From 0 to 1; 0.01 by default.
   */
  readonly capacityPad?: number;
}

const PLACES: Readonly<Record<Locality, string>> = {
  'node-local': '; its input is on this node',
  'rack-local': '; its input is on this rack',
  'off-switch': '; its input is on another rack, and FIFO does not wait for a nearer slot',
  anywhere: '',
};

/** A first-in, first-out scheduler. It remembers nothing between heartbeats. */
export function fifo({ capacityPad = 0.01 }: FifoOptions = {}): Scheduler {
  if (!(capacityPad >= 0 && capacityPad <= 1)) {
    const problem = `capacityPad must be a number from 0 to 1, not ${capacityPad}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  return {
    assign(view) {
      const queue = view.jobs.toSorted(byTurn);
      const maxMaps = isNearlyFull(view, capacityPad) ? 1 : Infinity;
      return [...launches(view, queue, 'map', maxMaps), ...launches(view, queue, 'reduce', 1)];
    },
  };
}

/** The sort is stable and jobs come in the order of their ids, which so settles a tie. */
function byTurn(a: JobView, b: JobView): number {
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
      yield { action: 'launch', task, reason: turnOf(job, ahead) + PLACES[locality] };
      busySlots += slotsEach;
      // One far map or one race is enough: the next tracker to ask may suit the rest better.
      if (locality === 'off-switch' || isSpeculative) return;
      if (++launched === maxTasks || busySlots >= cap) return;
    }
  }
}

function turnOf({ priority }: JobView, ahead: number): string {
  const turn = ahead === 0 ? 'first in the queue' : 'no job ahead of it has more to run here';
  return priority === 'NORMAL' ? turn : `${turn}, at priority ${priority}`;
}

/** The factory, for whoever loads this adapter by its module's name. */
export default fifo;
