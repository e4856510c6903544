import { HowdahError, type Clock } from '@howdah/contracts';

/** Node and browsers fire a timer at once if it is set for longer than this, about 25 days. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * Settles as `work` does, unless `timeoutMs` passes first.
 * @param what - Completes the sentence "Waited 60 s for ...".
 * @throws `DEADLINE_EXCEEDED`
 */
export function withDeadline<T>(
  clock: Clock,
  timeoutMs: number,
  what: string,
  work: Promise<T>,
): Promise<T> {
  if (timeoutMs === Infinity) return work;
  return new Promise((resolve, reject) => {
    const expire = (): void =>
      reject(new HowdahError('DEADLINE_EXCEEDED', `Waited ${timeoutMs / 1000} s for ${what}.`));
    // Two halves, so that if our own process stalls, it can still read an answer that came on time.
    let cancel = after(clock, timeoutMs / 2, () => {
      cancel = after(clock, timeoutMs / 2, expire);
    });
    void work.then(resolve, reject).then(() => cancel());
  });
}

/** Resolves after `delayMs` on `clock`, or as soon as `signal` is aborted. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const cancel = after(clock, delayMs, wake);
    signal?.addEventListener('abort', wake);
    function wake(): void {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}

/** Calls `callback` after any delay, however long. Returns a way to cancel that. */
function after(clock: Clock, delayMs: number, callback: () => void): () => void {
  let leftMs = delayMs;
  const timer = clock.schedule(
    function () {
      leftMs -= MAX_TIMER_MS;
      if (leftMs > 0) this.schedule(undefined, Math.min(leftMs, MAX_TIMER_MS));
      else callback();
    },
    Math.min(leftMs, MAX_TIMER_MS),
  );
  return () => timer.unsubscribe();
}
