import type { Clock } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import type { VirtualClock } from './clock/virtual-clock.js';

/**
 * One run of a host, from a start to the next crash. JavaScript cannot stop a function halfway, so
 * a crash is simulated by leaving every promise that the process awaits pending. No `catch` or
 * `finally` runs, just as after `kill -9`.
 */
export class Incarnation {
  private readonly aborter = new AbortController();
  private hasEnded = false;

  /** Its timers are cancelled when the incarnation ends. */
  readonly clock: Clock;

  constructor(clock: VirtualClock) {
    this.clock = clock.during(this.aborter.signal);
  }

  get isOver(): boolean {
    return this.hasEnded;
  }

  end(): void {
    this.hasEnded = true;
    this.aborter.abort();
  }

  /** Calls `listener` when it ends. */
  onEnd(listener: () => void): void {
    this.aborter.signal.addEventListener('abort', listener, { once: true });
  }

  /** Runs `work`. If the incarnation ends before or during it, the result stays pending. */
  guard<T>(work: () => Promise<T>): Promise<T> {
    if (this.isOver) return pending();
    return work().then(
      (value) => (this.isOver ? pending() : value),
      (error: unknown) => (this.isOver ? pending() : Promise.reject(error)),
    );
  }
}

/** A new one each time, since a shared promise would keep all that ever waited for it in memory. */
function pending(): Promise<never> {
  return new Promise(ignore);
}
