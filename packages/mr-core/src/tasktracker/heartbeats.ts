import { messageOf, type Clock, type Reporter } from '@howdah/contracts';
import {
  catchError,
  concatMap,
  defer,
  EMPTY,
  endWith,
  exhaustMap,
  filter,
  ignoreElements,
  merge,
  of,
  race,
  repeat,
  retry,
  share,
  tap,
  timer,
  type BehaviorSubject,
  type Observable,
  type ObservableInput,
} from 'rxjs';
import { REINIT_RESPONSE_ID, type Heartbeat, type HeartbeatResponse } from '../protocols.js';

/** What {@link heartbeats} needs. Calls may return promises or, as in the marble tests, Observables. */
export interface HeartbeatOptions {
  /** The tracker's state now. It is called once for each heartbeat, however often that is sent. */
  status(): Omit<Heartbeat, 'responseId'>;
  /** Sends a heartbeat to the JobTracker. It must fail if no response comes in time. */
  send(heartbeat: Heartbeat): ObservableInput<HeartbeatResponse>;
  /** Called once the JobTracker has answered `heartbeat`. */
  onAnswered(heartbeat: Heartbeat): void;
  /** A long poll, which returns when the JobTracker wants a heartbeat. */
  awaitRequest(): ObservableInput<unknown>;
  /** Kills every attempt and removes every job's files. */
  reinitialize(): ObservableInput<unknown>;
  /** Set it to `true` to have a heartbeat sent at once. Each new heartbeat sets it to `false`. */
  readonly isDue$: BehaviorSubject<boolean>;
  /** The time from a response to the next heartbeat, unless one is due sooner. */
  readonly intervalMs: number;
  readonly clock: Clock;
  readonly report: Reporter;
}

/**
 * Sends a TaskTracker's heartbeats, one at a time, and emits the JobTracker's responses.
 *
 * ```text
 * isDue$      -------------x------------------      an attempt ends, or the JobTracker asks
 * heartbeats  H--------H---H--------H--------H
 * responses   -R--------R---R--------R--------R
 * ```
 */
export function heartbeats(options: HeartbeatOptions): Observable<HeartbeatResponse> {
  const { isDue$, intervalMs, clock, report } = options;
  let responseId = 0;

  /** A retry sends the same heartbeat, unchanged: the JobTracker may have acted on it already. */
  function sendUntilAnswered(heartbeat: Heartbeat): Observable<HeartbeatResponse> {
    return defer(() => options.send(heartbeat)).pipe(
      retry({
        delay: (error: unknown, failures) => {
          const reason = `Cannot reach the JobTracker. ${messageOf(error)}`;
          if (failures === 1) report({ type: 'tasktracker.trouble', reason });
          return timer(intervalMs, clock);
        },
      }),
      tap((response) => {
        options.onAnswered(heartbeat);
        responseId = response.responseId;
      }),
    );
  }

  /** The tracker may be given the same jobs again, so nothing of them may be left when it rejoins. */
  function reinitializeIfTold(response: HeartbeatResponse): Observable<HeartbeatResponse> {
    if (response.responseId !== REINIT_RESPONSE_ID) return of(response);
    const reason =
      'The JobTracker has restarted or lost this tracker, so the tracker reinitializes.';
    report({ type: 'tasktracker.trouble', reason });
    return defer(() => options.reinitialize()).pipe(
      ignoreElements(),
      endWith(response),
      tap(() => isDue$.next(true)),
    );
  }

  const responses$ = defer(() => {
    isDue$.next(false);
    return sendUntilAnswered({ ...options.status(), responseId });
  }).pipe(
    concatMap(reinitializeIfTold),
    repeat({ delay: () => race(isDue$.pipe(filter(Boolean)), timer(intervalMs, clock)) }),
    share(),
  );

  // One long poll is open at a time. After a failure, the next response opens it again.
  const requests$ = defer(() => options.awaitRequest()).pipe(
    tap(() => isDue$.next(true)),
    repeat(),
    catchError(() => EMPTY),
  );
  const polling$ = responses$.pipe(
    exhaustMap(() => requests$),
    ignoreElements(),
  );
  return merge(responses$, polling$);
}
