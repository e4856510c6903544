import type { Clock } from '@howdah/contracts';
import type { Signal } from '@howdah/flow';
import { LONG_POLL_MS } from '../../protocols.js';

/** The longest that news is held back, in the hope of more. */
const BATCH_MS = 200;
/** News of this share of a job's tasks is enough for one answer. */
export const BATCH_SHARE = 1 / 20;

/** Waits until `isReady()`, or for `LONG_POLL_MS`, so that the caller's own timeout never passes first. */
export async function longPoll(
  clock: Clock,
  changed: Signal,
  isReady: () => boolean,
  caller: AbortSignal,
  limitMs = LONG_POLL_MS,
): Promise<void> {
  if (isReady()) return;
  let hasTimedOut = false;
  const timer = clock.schedule(() => {
    hasTimedOut = true;
    changed.notify();
  }, limitMs);
  await changed.until(() => hasTimedOut || isReady(), caller).finally(() => timer.unsubscribe());
}

/**
 * A long poll that then waits a moment longer, unless it `hasEnough()` news. Without that, a job of
 * many short tasks would cost each caller a call for each task.
 */
export async function pollForBatch(
  clock: Clock,
  changed: Signal,
  { hasAny, hasEnough }: { hasAny: () => boolean; hasEnough: () => boolean },
  caller: AbortSignal,
): Promise<void> {
  await longPoll(clock, changed, hasAny, caller);
  if (hasAny()) await longPoll(clock, changed, hasEnough, caller, BATCH_MS);
}
