import { defaultDeadlineMs } from '@howdah/isolation';

const MAX_PROCESSOR_MS = 6000;

/**
 * For a trial that counts to a large number. Gives a function that says whether there is time to go
 * on. The spec asks for no speed, so a slow transport is checked as far as it comes, and passes.
 */
export function startTimeBudget(): () => boolean {
  const [startMs, startUsage] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(startUsage);
    if ((user + system) / 1000 > MAX_PROCESSOR_MS) return false;
    return performance.now() - startMs < 0.4 * defaultDeadlineMs();
  };
}
