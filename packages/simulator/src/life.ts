import type { Clock } from '@howdah/contracts';
import type { VirtualClock } from './clock/virtual-clock.js';

/**
 * The time from a host's start to its crash. JavaScript cannot stop a function halfway, so a process
 * dies by never hearing from the world again: whatever it awaits stays pending. No `catch` or
 * `finally` runs, just as after `kill -9`.
 */
export class Life {
  private readonly aborter = new AbortController();

  /** A clock whose timers end with this life. */
  readonly clock: Clock;

  constructor(clock: VirtualClock) {
    this.clock = clock.during(this.aborter.signal);
  }

  /** Whether the crash has come. */
  get isOver(): boolean {
    return this.aborter.signal.aborted;
  }

  /** Ends it. */
  end(): void {
    this.aborter.abort();
  }

  /** Starts `work` and settles as it does, each only while this life lasts. */
  guard<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.isOver) return;
      work().then(
        (value) => this.isOver || resolve(value),
        (error: unknown) => this.isOver || reject(error),
      );
    });
  }
}
