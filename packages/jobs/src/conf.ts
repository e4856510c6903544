import type { TaskContext } from '@howdah/job-api';

/** A job's configuration: each `-D key=value`, as strings. */
export type Conf = TaskContext['conf'];

/** The whole number under the first of `keys` that is set, or else `fallback`. */
export function countIn(conf: Conf, keys: readonly string[], fallback: number): number {
  for (const key of keys) {
    const value = conf[key];
    if (value === undefined) continue;
    if (/^\d{1,15}$/.test(value)) return Number(value);
    throw new Error(`${key} must be a whole number, not "${value}".`);
  }
  return fallback;
}

/** How many maps a job that makes its own input should have. */
export function mapsIn(conf: Conf): number {
  return countIn(conf, ['mapred.map.tasks', 'mapreduce.job.maps'], 2);
}
