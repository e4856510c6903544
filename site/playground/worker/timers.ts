import type { Clock } from '@howdah/contracts';
import type { Guard } from './guard.js';

/** The `setTimeout` that a job sees. It waits in virtual time, so that a slow task is replayed too. */
export class JobTimers {
  /** The cluster's clock. While a job is first checked, there is none, and no wait. */
  clock?: Clock;

  /** @param onError - Takes what a timer's function throws. */
  constructor(
    private readonly guard: Guard,
    private readonly onError: (error: unknown) => void,
  ) {}

  readonly setTimeout = (
    work: (...args: unknown[]) => void,
    delayMs?: number,
    ...args: unknown[]
  ): (() => void) => {
    this.guard.countTimer();
    const fire = (): void => {
      try {
        work(...args);
      } catch (error) {
        this.onError(error);
      }
    };
    if (!this.clock) {
      const timer = setTimeout(fire);
      return () => clearTimeout(timer);
    }
    // As in Node, no delay is shorter than 1 ms.
    const timer = this.clock.schedule(fire, Math.max(1, Number(delayMs) || 0));
    return () => timer.unsubscribe();
  };

  readonly clearTimeout = (cancel?: () => void): void => cancel?.();
}
