import { SingleBar } from 'cli-progress';
import { longSize } from '../formats.js';
import { oneLine } from '../output.js';
import type { ToolContext } from '../session.js';

/** A transfer that is over sooner than this shows nothing. */
const QUIET_MS = 500;

/** Shows how far a long transfer has come, on a terminal only. */
export class TransferProgress {
  private readonly bar?: SingleBar;
  private readonly startMs: number;
  private name = '';
  private doneBytes = 0;
  private totalBytes?: number;

  constructor(private readonly context: Pick<ToolContext, 'stderr' | 'clock'>) {
    this.startMs = context.clock.now();
    if (!context.stderr.isTTY) return;
    this.bar = new SingleBar({
      stream: context.stderr,
      format: ({ barsize = 0 }, { progress }) => this.line(Math.round(progress * barsize), barsize),
      barsize: 30,
      linewrap: true,
      clearOnComplete: true,
    });
  }

  /** Starts the bar for the next file or tree. The length of a stream is not known. */
  begin(name: string, totalBytes?: number): void {
    Object.assign(this, { name, totalBytes, doneBytes: 0 });
  }

  /** Counts bytes that have been written. */
  add(count: number): void {
    const { bar, context, totalBytes = 0 } = this;
    this.doneBytes += count;
    if (!bar || context.clock.now() - this.startMs < QUIET_MS) return;
    if (!bar.isActive) bar.start(totalBytes, this.doneBytes);
    bar.setTotal(totalBytes);
    bar.update(this.doneBytes);
  }

  /** Removes the bar from the screen. */
  stop(): void {
    this.bar?.stop();
  }

  private line(filled: number, width: number): string {
    const [done, name] = [longSize(this.doneBytes), oneLine(this.name)];
    if (this.totalBytes === undefined) return ` ${done}  ${name}`;
    const bar = '█'.repeat(filled).padEnd(width, '░');
    return ` ${bar}  ${done} of ${longSize(this.totalBytes)}  ${name}`;
  }
}
