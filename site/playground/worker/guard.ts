/** What a student's code may use between two calls of {@link Guard.reset}. */
const MAX = { turns: 10_000_000, yields: 500_000, timers: 20_000, bytes: 256 * 1024 * 1024 };
const STEPS_PER_CLOCK_READING = 16;
const BYTES_PER_ELEMENT = 8;
const MAX_LOAD_MS = 1500;
/** Two regular expressions that take turns would otherwise flood the page. */
const MAX_MATCH_REPORTS = 20_000;
// The grader replaces these while a part runs, to find out whether the part uses them.
const realNow = performance.now.bind(performance);
const realSetTimeout = setTimeout.bind(globalThis);

/** Who is told what a student's code does. */
export interface GuardListeners {
  /** The code was stopped. This is told at once, since the code might catch the error that stops it. */
  readonly onStop: (problem: string) => void;
  /**
   * A regular expression is about to run, on another line than the last. Nothing in the worker can
   * interrupt it, so the page needs its `place` beforehand. That is empty once it is no longer known.
   */
  readonly onMatch?: (place: string) => void;
}

/**
 * Knows which line of a student's file runs, and stops code that takes too long or too much memory.
 * `instrument` adds the calls of its methods.
 */
export class Guard {
  private readonly lines: string[];
  private used = { turns: 0, yields: 0, timers: 0, bytes: 0 };
  /** By line: how often each loop has gone round since it was entered. */
  private turns: number[] = [];
  private busySinceMs?: number;
  private steps = 0;
  private awaitsPause = false;
  private stopped?: Error;
  private matches = { line: 0, reports: 0 };
  /** The line of each `await` that has not ended. */
  private readonly waits = new Set<{ line: number }>();

  /** The line that ran last. */
  line = 1;
  /** How long the code may run without a pause. */
  maxBusyMs = 3000;

  constructor(
    private readonly file: string,
    source: string,
    private readonly listeners: GuardListeners,
  ) {
    this.lines = source.split(/\r\n|\r|\n/);
  }

  /** The line of the latest `await` that has not ended, if any. */
  get waitingLine(): number | undefined {
    return [...this.waits].at(-1)?.line;
  }

  /** The same promise, but it rejects if the file's top level is still waiting after a while. */
  untilLoaded<T>(loading: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const problem =
        'Your file does not finish loading, and was stopped. Does an await never end?';
      const giveUp = (): void => reject(new Error(this.withLine(problem, this.waitingLine)));
      const timer = realSetTimeout(giveUp, MAX_LOAD_MS);
      void loading.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  /** Gives the code its whole allowance again. */
  reset(): void {
    this.used = { turns: 0, yields: 0, timers: 0, bytes: 0 };
    this.turns = [];
    this.busySinceMs = undefined;
  }

  /** `problem`, followed by `line` of the file unless it names a line already. */
  withLine(problem: string, line = this.line): string {
    if (problem.includes(`${this.file}:`)) return problem;
    const text = this.lines[line - 1]?.trim() ?? '';
    return `${problem}\n  at ${this.file}:${line}\n    ${line} | ${text.slice(0, 160)}`;
  }

  /** The first line that defines the property or method `name`, if any. */
  lineWith(name: string): number | undefined {
    const definition = new RegExp(`\\b${name}\\s*[:(,]`);
    return this.lines.findIndex((line) => definition.test(line)) + 1 || undefined;
  }

  /** A loop starts. */
  enter(line: number): void {
    this.turns[line] = 0;
  }

  /** A loop goes round. */
  turn(line: number): void {
    this.turns[line] = (this.turns[line] ?? 0) + 1;
    if (++this.used.turns > MAX.turns) this.stop(`looped ${MAX.turns.toLocaleString('en')} times`);
    this.at(line);
  }

  /** A line has computed `value`, which is passed on. */
  at<T>(line: number, value?: T): T | undefined {
    if (this.stopped) throw this.stopped;
    this.line = line;
    if (++this.steps % STEPS_PER_CLOCK_READING === 0) this.checkClock();
    return value;
  }

  /** A line yields `value`. */
  yielded<T>(line: number, value: T): T | undefined {
    if (++this.used.yields > MAX.yields)
      this.stop(`yielded ${MAX.yields.toLocaleString('en')} times`);
    return this.at(line, value);
  }

  /** The code sets a timer. */
  countTimer(): void {
    if (++this.used.timers > MAX.timers) this.stop(`set ${MAX.timers.toLocaleString('en')} timers`);
  }

  /** A line awaits `value`. */
  async awaited<T>(line: number, value: T): Promise<T> {
    this.line = line;
    const wait = { line };
    this.waits.add(wait);
    try {
      return await value;
    } finally {
      this.waits.delete(wait);
      this.line = line;
    }
  }

  /** A line is about to call a method that may run a regular expression, with the argument `value`. */
  matching<T>(line: number, value: T): T | undefined {
    const { matches } = this;
    if (line !== matches.line && ++matches.reports <= MAX_MATCH_REPORTS) {
      matches.line = line;
      this.listeners.onMatch?.(matches.reports < MAX_MATCH_REPORTS ? this.withLine('', line) : '');
    }
    return this.at(line, value);
  }

  /** A line has made `value`. A worker cannot read the size of its heap, so sizes are added up. */
  made<T>(line: number, value: T): T | undefined {
    this.used.bytes += bytesOf(value);
    if (this.used.bytes > MAX.bytes)
      this.stop(`asked for ${MAX.bytes / 1024 ** 2} MiB of memory`, line);
    return this.at(line, value);
  }

  private checkClock(): void {
    const nowMs = realNow();
    this.busySinceMs ??= nowMs;
    if (nowMs - this.busySinceMs > this.maxBusyMs)
      this.stop(`ran for ${this.maxBusyMs / 1000} seconds without a pause`);
    if (this.awaitsPause) return;
    this.awaitsPause = true;
    realSetTimeout(() => {
      this.awaitsPause = false;
      this.busySinceMs = undefined;
    });
  }

  private stop(what: string, line = this.longestLoop()): never {
    const problem = `Your code ${what}, and was stopped. Does a loop never end?`;
    if (!this.stopped) this.listeners.onStop(this.withLine(problem, line));
    throw (this.stopped ??= new Error(this.withLine(problem, line)));
  }

  /** The loop that does not end is the one with the most turns, and not one inside it. */
  private longestLoop(): number {
    const most = Math.max(0, ...Object.values(this.turns));
    return most > 1 ? this.turns.indexOf(most) : this.line;
  }
}

function bytesOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return value.byteLength;
  const isPlain = Array.isArray(value) || (value as object | null)?.constructor === Object;
  return isPlain ? ((value as Partial<unknown[]>).length ?? 0) * BYTES_PER_ELEMENT || 0 : 0;
}
