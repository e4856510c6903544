import { PRIORITIES } from 'howdah';
import type { Decision, JobView, Scheduler, SchedulerView, TaskType } from 'howdah';

export default function fifo({ capacityPad = 0.01 } = {}): Scheduler {
  return {
    assign: (view) => [
      ...launches(view, 'map').slice(0, isNearlyFull(view, capacityPad) ? 1 : undefined),
      ...launches(view, 'reduce'),
    ],
  };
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
    .filter(({ running, runnable }) => type === 'map' || running + runnable > 0)
    .reduce((sum, { total, finished, slotsEach }) => sum + (total - finished) * slotsEach, 0);
  return Math.ceil((tracker.slots[type].total * wanted) / clusterSlots[type].total);
}

/** Whether the free map slots are so few that some should be kept for maps that fail. */
function isNearlyFull(view: SchedulerView, capacityPad: number): boolean {
  const maps = view.jobs
    .filter(({ tasks }) => tasks.reduce.total > 0)
    .reduce((sum, { tasks }) => sum + tasks.map.total, 0);
  const padding = Math.min(view.tracker.slots.map.total, capacityPad * maps);
  return view.trackerCount > 3 && view.clusterSlots.map.free <= padding;
}
