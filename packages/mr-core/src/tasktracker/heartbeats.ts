import { messageOf, type Clock, type Reporter } from '@howdah/contracts';
import type { Stub } from '@howdah/rpc';
import {
  catchError,
  defer,
  EMPTY,
  exhaustMap,
  filter,
  ignoreElements,
  merge,
  race,
  repeat,
  retry,
  share,
  tap,
  timer,
  type BehaviorSubject,
  type Observable,
} from 'rxjs';
import type {
  Heartbeat,
  HeartbeatResponse,
  InterTrackerProtocol,
  TrackerProfile,
} from '../protocols.js';
import type { LocalWork } from './local-work.js';

/** What {@link heartbeats} works with. */
export interface HeartbeatParts {
  /** Who listens. */
  readonly jobTracker: Stub<typeof InterTrackerProtocol>;
  /** What the tracker says of itself. */
  readonly tracker: TrackerProfile;
  /** What it is running. */
  readonly work: LocalWork;
  /** Set when there is something to say or to hear, and cleared by the next heartbeat. */
  readonly isDue$: BehaviorSubject<boolean>;
  /** The time between heartbeats when there is not. */
  readonly intervalMs: number;
  /** How long to wait for an answer before asking again. */
  readonly timeoutMs: number;
  /** The time. */
  readonly clock: Clock;
  /** The event stream. */
  readonly report: Reporter;
}

/**
 * A TaskTracker's conversation with the JobTracker, one heartbeat at a time.
 *
 * ```text
 * news or orders  -----------x------------------------
 * heartbeats      H-------H--H-------H-------H-------H
 * ```
 */
export function heartbeats(parts: HeartbeatParts): Observable<HeartbeatResponse> {
  const { jobTracker, tracker, work, isDue$, intervalMs, timeoutMs, clock, report } = parts;
  let responseId = 0;
  /** Sent again, unchanged, until it is answered: the JobTracker may have acted on it already. */
  let unanswered: Heartbeat | undefined;

  async function beat(): Promise<HeartbeatResponse> {
    if (!unanswered) isDue$.next(false);
    unanswered ??= { tracker, responseId, ...work.summary() };
    const response = await jobTracker.heartbeat(unanswered, { timeoutMs });
    work.acknowledge(unanswered.attempts);
    unanswered = undefined;
    responseId = response.responseId;
    if (responseId === 0) await startAfresh();
    return response;
  }

  /** The same jobs may be given to it again, so nothing of them may be left when it rejoins. */
  async function startAfresh(): Promise<void> {
    const reason = 'The JobTracker has restarted or given this tracker up, so it starts afresh.';
    report({ type: 'tasktracker.trouble', reason });
    await work.clear();
    isDue$.next(true);
  }

  const beats$ = defer(beat).pipe(
    retry({
      delay: (error: unknown, failures) => {
        const reason = `Cannot reach the JobTracker. ${messageOf(error)}`;
        if (failures === 1) report({ type: 'tasktracker.trouble', reason });
        return timer(intervalMs, clock);
      },
    }),
    repeat({ delay: () => race(isDue$.pipe(filter(Boolean)), timer(intervalMs, clock)) }),
    share(),
  );
  const bell$ = defer(() => jobTracker.awaitOrders({ host: tracker.host })).pipe(
    tap(() => isDue$.next(true)),
    repeat(),
    catchError(() => EMPTY),
  );
  // The bell is listened for from each answered heartbeat on, unless it already is.
  return merge(
    beats$,
    beats$.pipe(
      exhaustMap(() => bell$),
      ignoreElements(),
    ),
  );
}
