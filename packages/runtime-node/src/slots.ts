import { availableParallelism, totalmem } from 'node:os';
import type { TaskType } from '@howdah/contracts';

/** What one task process may take, under default settings. */
const TASK_BYTES = 400 * 1024 * 1024;

/** What a machine has to offer. */
export interface Machine {
  /** Its cores. */
  readonly cores: number;
  /** Its memory. */
  readonly memoryBytes: number;
}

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

function thisMachine(): Machine {
  // A container's limit, where there is one.
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return { cores: availableParallelism(), memoryBytes };
}

/** This machine's memory, in MiB. No task can have more. */
export function machineMemoryMb(): number {
  return Math.floor(thisMachine().memoryBytes / 2 ** 20);
}
