import type { SchedulerView, TaskType } from '@howdah/contracts';

/** A cluster of this many trackers, or fewer, is too small to keep any slots free. */
const MAX_UNPADDED_TRACKERS = 3;

/**
 * How many of its slots the asking tracker should fill: the same share that the unfinished work
 * would fill of the whole cluster. So a small job spreads out, and does not fill the first tracker.
 * A task of several slots may start below the cap and end above it.
 */
export function loadCap({ jobs, tracker, clusterSlots }: SchedulerView, type: TaskType): number {
  let loadSlots = 0;
  for (const job of jobs) {
    const { total, finished, running, runnable, slotsEach } = job.tasks[type];
    const waitsForMaps = type === 'reduce' && runnable + running === 0;
    if (!waitsForMaps) loadSlots += (total - finished) * slotsEach;
  }
  const { total } = tracker.slots[type];
  return total === 0
    ? 0
    : Math.min(total, Math.ceil((loadSlots * total) / clusterSlots[type].total));
}

/**
 * Whether so few map slots are free that they should go one at a time. A failed map delays every
 * reduce of its job, so it should find a slot soon.
 */
export function isNearlyFull(view: SchedulerView, capacityPad: number): boolean {
  if (view.trackerCount <= MAX_UNPADDED_TRACKERS) return false;
  const jobsWithReduces = view.jobs.filter((job) => job.tasks.reduce.total > 0);
  const maps = jobsWithReduces.reduce((sum, job) => sum + job.tasks.map.total, 0);
  const padding = Math.min(view.tracker.slots.map.total, Math.floor(capacityPad * maps));
  return view.clusterSlots.map.free <= padding;
}
