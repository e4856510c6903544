import type { Clock } from '@howdah/contracts';
import { exhaustMap, interval, type Observable, type ObservableInput } from 'rxjs';

/**
 * Calls `send` every `intervalMs`. A heartbeat that is due while the last is still being sent is
 * skipped, so a slow disk or network builds up no queue. The stream fails if `send` does.
 *
 * ```text
 * due     ---x---x---x---x---
 * send       [-] [-----] [-]
 * ```
 */
export function heartbeats<Result>(
  intervalMs: number,
  send: () => ObservableInput<Result>,
  clock: Clock,
): Observable<Result> {
  return interval(intervalMs, clock).pipe(exhaustMap(() => send()));
}
