import type { TaskType } from '@howdah/contracts';
import { thisMachine, type Machine } from '@howdah/system/machine';

/** What one task process may take, under default settings. */
const TASK_BYTES = 400 * 1024 * 1024;

/**
 * The slots of each of `trackers` TaskTrackers that share a machine: a map and a reduce for each
 * core, as far as half of the memory holds them, and never less than one of each.
 */
export function defaultSlots(
  trackers: number,
  { cores, memoryBytes }: Machine = thisMachine(),
): Record<TaskType, number> {
  const pairs = Math.min(cores, Math.floor(memoryBytes / 2 / (2 * TASK_BYTES)));
  const each = Math.max(1, Math.round(pairs / trackers));
  return { map: each, reduce: each };
}
