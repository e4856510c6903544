import type { TaskContext } from '@howdah/job-api';

/** A job's configuration. */
export type Conf = TaskContext['conf'];

/** The whole number under the first of `keys` that is set, or else `fallback`. */
export function countIn(conf: Conf, keys: readonly string[], fallback: number): number {
  const key = keys.find((name) => conf[name] !== undefined);
  if (key === undefined) return fallback;
  if (/^\d{1,15}$/.test(conf[key]!)) return Number(conf[key]);
  throw new Error(`${key} must be a whole number, not "${conf[key]}".`);
}

/** How many maps a job that makes its own input should have. */
export function mapsIn(conf: Conf): number {
  return countIn(conf, ['mapred.map.tasks', 'mapreduce.job.maps'], 2);
}
