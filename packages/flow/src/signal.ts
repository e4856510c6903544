/** A condition variable: some wait until a thing is true, and whoever changes it wakes them. */
export class Signal {
  private readonly waiters = new Set<() => void>();

  /** Has every waiter look again. */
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
