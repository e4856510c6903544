import type { Clock } from '@howdah/contracts';
import type { TaskContext } from '@howdah/job-api';
import { Subject } from 'rxjs';

/** A working task reports progress this often. */
const PROGRESS_INTERVAL_MS = 1000;

/** A node's simulated CPU, on which attempts spend virtual time. */
export class Processor {
  private readonly changes = new Subject<void>();
  private slowdown = 1;

  /** Makes work take `factor` times as long from now on, including work that has started. */
  slow(factor: number): void {
    this.slowdown = factor;
    this.changes.next();
  }

  /**
   * Takes `durationMs` at full speed. `clock` is that of the task's process, and stops if the node
   * crashes.
   */
  async work(clock: Clock, context: TaskContext, durationMs: number): Promise<void> {
    for (let leftMs = durationMs; leftMs > 0;) {
      const { slowdown } = this;
      const startMs = clock.now();
      const stepMs = Math.min(Math.ceil(leftMs * slowdown), PROGRESS_INTERVAL_MS);
      await new Promise<void>((resolve) => {
        const waiting = this.changes.subscribe(() => waiting.unsubscribe());
        waiting.add(resolve);
        waiting.add(clock.schedule(() => waiting.unsubscribe(), stepMs));
      });
      leftMs -= (clock.now() - startMs) / slowdown;
      context.progress();
    }
  }
}
