import type { Clock } from '@howdah/contracts';
import { interval, type Subscription } from 'rxjs';
import { Silence, tickFor } from '../silence.js';

/** Watches one attempt for signs of life. Time in which it waits for the cluster does not count. */
export class TaskTimeout {
  private readonly silence: Silence;
  private readonly ticking?: Subscription;
  private waits = 0;

  /** @param timeoutMs - How long it may be silent; 0 for ever. */
  constructor(clock: Clock, timeoutMs: number, onTimeout: (reason: string) => void) {
    this.silence = new Silence(timeoutMs);
    if (timeoutMs === 0) return;
    const tickMs = tickFor(timeoutMs);
    this.ticking = interval(tickMs, clock).subscribe(() => {
      if (this.waits > 0 || !this.silence.outlasts(tickMs)) return;
      const remedy =
        'If it is only slow, raise mapred.task.timeout or report progress: a job calls context.progress(), and a script prints to stderr.';
      onTimeout(`It showed no progress for ${timeoutMs / 1000} s. ${remedy}`);
    });
  }

  /** Notes a sign of life. */
  reset(): void {
    this.silence.break();
  }

  /** Stops the count until `wait` settles. */
  excusing<T>(wait: Promise<T>): Promise<T> {
    this.waits++;
    return wait.finally(() => {
      this.waits--;
      this.reset();
    });
  }

  /** Stops watching. */
  stop(): void {
    this.ticking?.unsubscribe();
  }
}
