import type { Clock } from '@howdah/contracts';
import type { Signal } from '@howdah/flow';
import { LONG_POLL_MS } from '../../protocols.js';

/** Waits for news, but not so long that the caller would think us dead. */
export async function longPoll(
  clock: Clock,
  changed: Signal,
  hasNews: () => boolean,
  caller: AbortSignal,
): Promise<void> {
  if (hasNews()) return;
  let isLate = false;
  const timer = clock.schedule(() => {
    isLate = true;
    changed.notify();
  }, LONG_POLL_MS);
  await changed.until(() => isLate || hasNews(), caller).finally(() => timer.unsubscribe());
}
