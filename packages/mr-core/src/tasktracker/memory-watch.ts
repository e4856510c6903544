import { messageOf } from '@howdah/contracts';
import { exhaustMap, interval, type Observable } from 'rxjs';
import { jobControlSettings } from '../control-settings.js';
import type { AttemptHost } from './local-attempt.js';
import type { LocalWork } from './local-work.js';

const MIB = 1024 * 1024;

/** Fails each attempt that uses more memory than it may. It measures only while some have a limit. */
export function watchMemory(
  work: LocalWork,
  { launcher, clock, report }: AttemptHost,
  intervalMs: number,
): Observable<void> {
  async function check(): Promise<void> {
    const limited = work.running().filter(({ limits }) => limits.memoryMb !== undefined);
    if (limited.length === 0) return;
    const usedBytes = await launcher.memoryUse?.();
    for (const attempt of limited) {
      const { spec, limits } = attempt;
      const usedMb = Math.ceil((usedBytes?.get(spec.attempt) ?? 0) / MIB);
      if (usedMb <= (limits.memoryMb ?? Infinity)) continue;
      const [key] = jobControlSettings[`${spec.type}MemoryMb`].keys;
      attempt.fail(
        `It used ${usedMb} MiB of memory, over its limit of ${limits.memoryMb} MiB. Use less, or raise ${key}.`,
      );
    }
  }

  function reportFailure(error: unknown): void {
    report({
      type: 'tasktracker.trouble',
      reason: `Could not measure the tasks' memory. ${messageOf(error)}`,
    });
  }

  return interval(intervalMs, clock).pipe(exhaustMap(() => check().catch(reportFailure)));
}
