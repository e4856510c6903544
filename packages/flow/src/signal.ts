/**
 * A condition variable. Callers wait until a condition holds, and the code that changes it calls
 * {@link Signal.notify}.
 *
 * @example
 * ```ts
 * await changed.until(() => queue.length > 0); // The consumer.
 * queue.push(item); // The producer, later.
 * changed.notify();
 * ```
 */
export class Signal {
  private waiters: (() => void)[] = [];

  /** Makes every waiter test its condition again. */
  notify(): void {
    const { waiters } = this;
    if (waiters.length === 0) return;
    this.waiters = [];
    for (const wake of waiters) wake();
  }

  /**
   * Resolves once `isReady()` holds. It is tested now, and after each {@link notify}.
   * @throws the reason of `abort`, if that comes first.
   */
  async until(isReady: () => boolean, abort?: AbortSignal): Promise<void> {
    while (!isReady()) {
      abort?.throwIfAborted();
      await (abort ? this.nextOrAbort(abort) : this.next());
    }
  }

  private next(): Promise<void> {
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  private nextOrAbort(abort: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.waiters = this.waiters.filter((other) => other !== wake);
        abort.removeEventListener('abort', wake);
        resolve();
      };
      this.waiters.push(wake);
      abort.addEventListener('abort', wake);
    });
  }
}
