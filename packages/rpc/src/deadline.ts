import { HowdahError, type Clock } from '@howdah/contracts';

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
    let timer = clock.schedule(() => {
      timer = clock.schedule(expire, timeoutMs / 2);
    }, timeoutMs / 2);
    void work.then(resolve, reject).finally(() => timer.unsubscribe());
  });
}

/** Resolves after `delayMs` on `clock`, or as soon as `signal` is aborted. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = clock.schedule(wake, delayMs);
    signal?.addEventListener('abort', wake);
    function wake(): void {
      timer.unsubscribe();
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}
