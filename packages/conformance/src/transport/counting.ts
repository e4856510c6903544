import { defaultDeadlineMs } from '@howdah/isolation';
import { startTimeBudget } from '../time-budget.js';

/** The time budget of a trial that counts frames, bytes or connections. */
export function startCounting(): () => boolean {
  return startTimeBudget({ elapsedMs: 0.4 * defaultDeadlineMs(), cpuMs: 6000 });
}
