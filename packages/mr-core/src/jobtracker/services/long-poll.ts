import type { Clock } from '@howdah/contracts';
import type { Signal } from '@howdah/flow';
import { LONG_POLL_MS } from '../../protocols.js';

/** Waits until `isReady()`, or for `LONG_POLL_MS`, so that the caller's own timeout never passes first. */
export async function longPoll(
  clock: Clock,
  changed: Signal,
  isReady: () => boolean,
  caller: AbortSignal,
): Promise<void> {
  if (isReady()) return;
  let hasTimedOut = false;
  const timer = clock.schedule(() => {
    hasTimedOut = true;
    changed.notify();
  }, LONG_POLL_MS);
  await changed.until(() => hasTimedOut || isReady(), caller).finally(() => timer.unsubscribe());
}
