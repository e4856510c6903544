import type { Clock } from '@howdah/contracts';
import type { TaskContext } from '@howdah/job-api';
import { Subject } from 'rxjs';

/** A task at work shows a sign of life this often. */
const SIGN_OF_LIFE_MS = 1000;

/** Where one node's attempts spend virtual time. */
export class Processor {
  private readonly changes = new Subject<void>();
  private slowdown = 1;

  /** Makes work take `factor` times as long from now on, the work under way included. */
  slow(factor: number): void {
    this.slowdown = factor;
    this.changes.next();
  }

  /** Takes `durationMs` at full speed, on the `clock` of a process that a crash ends. */
  async work(clock: Clock, context: TaskContext, durationMs: number): Promise<void> {
    for (let leftMs = durationMs; leftMs > 0;) {
      const { slowdown } = this;
      const startMs = clock.now();
      const stretchMs = Math.min(Math.ceil(leftMs * slowdown), SIGN_OF_LIFE_MS);
      await new Promise<void>((resolve) => {
        const waiting = this.changes.subscribe(() => waiting.unsubscribe());
        waiting.add(resolve);
        waiting.add(clock.schedule(() => waiting.unsubscribe(), stretchMs));
      });
      leftMs -= (clock.now() - startMs) / slowdown;
      context.progress();
    }
  }
}
