import { defaultDeadlineMs } from '@howdah/isolation';
import { startTimeBudget } from '../time-budget.js';
import { isSmall, type StorageSubject } from './subject.js';
import type { Restartable } from './restarts.js';

/** Work is done in batches of this many items. */
export const BATCH = 100;
/** Every storage gets this many, however slow it is. */
const ALWAYS = 1100;
/** Beyond the wanted count, it goes on until it has used this much processor time. */
const CPU_LIMIT_MS = 1200;

/**
 * Does numbered work in batches, and resolves to how many items were done. That is at least `wanted`,
 * unless it would take longer than a deadline or use half of a small storage. A fast storage gets up to
 * `atMost`. So no storage fails for being slow or small.
 */
export async function repeat(
  subject: StorageSubject,
  restartable: Restartable,
  { wanted, atMost = wanted }: { wanted: number; atMost?: number },
  doBatch: (first: number) => Promise<unknown>,
): Promise<number> {
  const elapsedMs = defaultDeadlineMs();
  const hasTime = startTimeBudget({ elapsedMs });
  const hasTimeForMore = startTimeBudget({ elapsedMs, cpuMs: CPU_LIMIT_MS });
  const freeBytes = async (): Promise<number> => (await restartable.storage.space()).freeBytes;
  const minFreeBytes = (await isSmall.isDeclaredBy(subject)) ? (await freeBytes()) / 2 : 0;

  async function goesOn(done: number): Promise<boolean> {
    if (done >= atMost || (minFreeBytes > 0 && (await freeBytes()) < minFreeBytes)) return false;
    if (done < ALWAYS) return true;
    return done < wanted ? hasTime() : hasTimeForMore();
  }

  let done = 0;
  for (; await goesOn(done); done += BATCH) {
    subject.trial.beginStep(() => `the batch from ${done}`);
    await doBatch(done);
  }
  return done;
}
