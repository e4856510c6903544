import { PRIORITIES } from 'howdah';
import type { Decision, JobView, Scheduler, SchedulerView, TaskType } from 'howdah';

export default function fifo(): Scheduler {
  return { assign: (view) => [...launches(view, 'map'), ...launches(view, 'reduce')] };
}

const rankOf = ({ priority }: JobView): number => PRIORITIES.indexOf(priority);

/** The tasks of one type to start on the tracker that is asking. */
function launches(view: SchedulerView, type: TaskType): Decision[] {
  const slots = view.tracker.slots[type];
  const share = shareOf(view, type);
  const decisions: Decision[] = [];
  let busy = slots.total - slots.free;
  for (const job of view.jobs.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const { slotsEach } = job.tasks[type];
    if (slotsEach > slots.total) continue;
    for (const { task, locality, isSpeculative } of job.candidates(type)) {
      // Later jobs get nothing either, or they would take each slot that this task is waiting for.
      if (busy >= share || busy + slotsEach > slots.total) return decisions;
      busy += slotsEach;
      decisions.push({ action: 'launch', task, reason: `its job is next, and it is ${locality}` });
      if (type === 'reduce' || locality === 'off-switch' || isSpeculative) return decisions;
    }
  }
  return decisions;
}

/** How many slots this tracker would fill if the unfinished tasks were spread evenly. */
function shareOf({ jobs, tracker, clusterSlots }: SchedulerView, type: TaskType): number {
  const wanted = jobs
    .map(({ tasks }) => tasks[type])
    .reduce((sum, { total, finished, slotsEach }) => sum + (total - finished) * slotsEach, 0);
  return Math.ceil((tracker.slots[type].total * wanted) / clusterSlots[type].total);
}
