import type { TaskContext } from '@howdah/job-api';

const TAIL_LENGTH = 2000;
/** A line that is longer is passed on in parts, and is never a reporter line. */
const MAX_LINE_LENGTH = 8192;

/** The parts of the task's context that a script's stderr goes to. */
export type StderrTarget = Pick<TaskContext, 'counter' | 'setStatus' | 'progress' | 'log'>;

/** A script's stderr. Reporter lines become counters and status, and the rest is the attempt's log. */
export class StderrReader {
  /** The end of what was logged. */
  tail = '';

  /** The start of a line that has not ended yet. */
  private held = '';
  private isInLongLine = false;

  constructor(
    private readonly prefix: string,
    private readonly target: StderrTarget,
  ) {}

  /**
   * Reads to the end of the stream. Anything on it counts as progress.
   * @param endMark - Ends the stream early, where a line ends with it.
   */
  async read(stream: AsyncIterable<string>, endMark?: string): Promise<void> {
    for await (const text of stream) {
      const all = this.held + text;
      const end = endMark ? all.indexOf(`${endMark}\n`) : -1;
      const lines = all.slice(0, end < 0 ? undefined : end).split('\n');
      this.held = lines.pop()!;
      this.log(lines.map((line) => this.take(line)).join(''));
      if (end >= 0) break;
      if (this.held.length > MAX_LINE_LENGTH) {
        // Its end may be the start of the mark.
        const keptFrom = this.held.length - (endMark?.length ?? 0);
        this.log(this.held.slice(0, keptFrom));
        this.held = this.held.slice(keptFrom);
        this.isInLongLine = true;
      }
      this.target.progress();
    }
    if (this.held || this.isInLongLine) this.log(this.take(this.held));
  }

  /** Acts on a line, and returns what is to be logged of it. */
  private take(line: string): string {
    const isReport = !this.isInLongLine && line.startsWith(this.prefix);
    this.isInLongLine = false;
    if (!isReport) return `${line}\n`;
    if (this.applyReport(line.slice(this.prefix.length))) return '';
    const forms = `${this.prefix}counter:GROUP,NAME,INTEGER or ${this.prefix}status:TEXT`;
    return `${line}\n[That line was ignored. Write ${forms}.]\n`;
  }

  private applyReport(report: string): boolean {
    const [, status] = /^status:(.*)$/s.exec(report) ?? [];
    const [, group, name, amount] = /^counter:([^,]+),([^,]+),\s*([+-]?\d+)\s*$/.exec(report) ?? [];
    if (status !== undefined) this.target.setStatus(status.trim());
    if (amount !== undefined)
      this.target.counter(group!.trim(), name!.trim()).increment(BigInt(amount));
    return status !== undefined || amount !== undefined;
  }

  private log(text: string): void {
    if (text === '') return;
    this.tail = (this.tail + text).slice(-TAIL_LENGTH);
    if (this.target.log) this.target.log(text);
    else process.stderr.write(text);
  }
}
