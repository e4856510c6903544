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
  private readonly waiters = new Set<() => void>();

  /** Makes every waiter test its condition again. */
  notify(): void {
    for (const wake of this.waiters) wake();
  }

  /**
   * Resolves once `isReady()` holds. It is tested now, and after each {@link notify}.
   * @throws the reason of `abort`, if that comes first.
   */
  async until(isReady: () => boolean, abort?: AbortSignal): Promise<void> {
    while (!isReady()) {
      abort?.throwIfAborted();
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          this.waiters.delete(wake);
          abort?.removeEventListener('abort', wake);
          resolve();
        };
        this.waiters.add(wake);
        abort?.addEventListener('abort', wake);
      });
    }
  }
}
