import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { AttemptId } from '@howdah/contracts';
import { ignoreMissing } from '@howdah/fs-local';

/** How many attempts' logs a TaskTracker keeps. The oldest goes first. */
export const MAX_LOGS = 1000;

/** Takes the text of attempts' logs as it is written. */
export type OutputListener = (attempt: AttemptId, text: string) => void;

/** What attempts have printed, each in a file that outlives its job: Hadoop's `userlogs`. */
export class TaskLogs {
  private readonly logs = new Map<AttemptId, TaskLog>();

  constructor(
    private readonly directory: string,
    private readonly onOutput?: OutputListener,
  ) {}

  /** Starts an attempt's log, of at most `maxLength` characters. */
  open(attempt: AttemptId, maxLength: number): TaskLog {
    const log = new TaskLog(join(this.directory, attempt), maxLength, (text) =>
      this.onOutput?.(attempt, text),
    );
    this.logs.set(attempt, log);
    for (const [oldest, old] of this.logs) {
      if (this.logs.size <= MAX_LOGS) break;
      if (!old.isClosed) continue;
      this.logs.delete(oldest);
      rmSync(old.path, { force: true });
    }
    return log;
  }

  /** An attempt's log so far, if it ran here and is still kept. */
  async read(attempt: AttemptId): Promise<string | undefined> {
    return this.logs.get(attempt)?.read();
  }
}

/**
 * One attempt's log. Its first half goes to the file at once. Of the rest only the latest is held,
 * and added at the end, since that is where a failure shows.
 */
export class TaskLog {
  /** Whether the attempt has ended. */
  isClosed = false;

  private readonly halfLength: number;
  private headLength = 0;
  private tail = '';
  /** How much has come after the first half. */
  private restLength = 0;

  constructor(
    /** Its file, which is made with the first text. */
    readonly path: string,
    maxLength: number,
    private readonly echo: (text: string) => void,
  ) {
    this.halfLength = maxLength / 2;
  }

  /** Adds text. It never waits and never fails, so neither does the task that prints. */
  write(text: string): void {
    if (this.isClosed) return;
    const head = text.slice(0, this.halfLength - this.headLength);
    this.headLength += head.length;
    this.store(head);
    this.restLength += text.length - head.length;
    this.tail += text.slice(head.length);
    if (this.tail.length > 2 * this.halfLength) this.tail = this.tail.slice(-this.halfLength);
  }

  close(): void {
    this.store(this.ending());
    this.isClosed = true;
    this.tail = '';
    this.restLength = 0;
  }

  /** All that is kept. */
  async read(): Promise<string> {
    const ending = this.ending();
    return ((await readFile(this.path, 'utf8').catch(ignoreMissing)) ?? '') + ending;
  }

  private ending(): string {
    const lost = this.restLength - this.halfLength;
    if (lost <= 0) return this.tail;
    const note = `[${lost} characters are left out here. mapred.userlog.limit.kb sets the limit.]`;
    return `\n${note}\n${this.tail.slice(-this.halfLength)}`;
  }

  private store(text: string): void {
    if (text === '') return;
    this.echo(text);
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      appendFileSync(this.path, text);
    } catch {
      // A lost log must not fail the task. If the disk is full, writing its output will.
    }
  }
}
