import { availableParallelism, loadavg } from 'node:os';

/** How long a trial may take on an idle machine. The longest needs a few seconds. */
export const IDLE_DEADLINE_MS = 20_000;

/** A container sees the load of its whole host, which may have nothing to do with its own. */
const MAX_FACTOR = 10;

/** How long a trial may take now: 20 s, multiplied by the load average per core, up to 200 s. */
export function defaultDeadlineMs(): number {
  const perCore = Math.ceil(loadavg()[0]! / availableParallelism());
  return IDLE_DEADLINE_MS * Math.min(MAX_FACTOR, Math.max(1, perCore));
}
