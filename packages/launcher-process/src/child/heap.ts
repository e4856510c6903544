import { readSettings, type Configuration, type TaskType } from '@howdah/contracts';
import { jobControlSettings, jobSettings } from '@howdah/mr-core/keys';

const MIN_HEAP_MB = 32;

const { mapHeapMb, reduceHeapMb, childHeapMb, heapFraction } = jobSettings;
const { mapMemoryMb, reduceMemoryMb } = jobControlSettings;
const heapSettings = {
  mapHeapMb,
  reduceHeapMb,
  childHeapMb,
  heapFraction,
  mapMemoryMb,
  reduceMemoryMb,
};

/** The limit on a task process's heap: `-Xmx` if given, or else a share of the task's memory. */
export function heapMbOf(conf: Configuration, type: TaskType): number {
  const settings = readSettings(heapSettings, conf);
  for (const name of [`${type}HeapMb`, 'childHeapMb'] as const) {
    if (jobSettings[name].keys.some((key) => conf[key]?.includes('-Xmx'))) return settings[name]!;
  }
  const memoryMb = settings[`${type}MemoryMb`];
  if (memoryMb <= 0) return settings.childHeapMb;
  // The rest of a task's memory is for Node itself and for buffers, which lie outside the heap.
  return Math.max(MIN_HEAP_MB, Math.floor(settings.heapFraction * memoryMb));
}
