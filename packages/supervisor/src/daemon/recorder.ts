import { HowdahError } from '@howdah/contracts';
import type { DaemonFolder, DaemonRecord } from '../folder/daemon-folder.js';

const CHECK_MS = 2000;

/** Keeps a daemon's record up to date, and notices if its folder is taken from under it. */
export class Recorder {
  /** Rejects if the record cannot be written or has gone. Nothing could then stop the daemon. */
  readonly lost: Promise<never>;

  private readonly checking = setInterval(() => this.enqueue(() => this.check()), CHECK_MS).unref();
  private queue: Promise<void> = Promise.resolve();
  private onLoss: (error: unknown) => void = () => undefined;

  constructor(
    private readonly own: DaemonFolder,
    private record: DaemonRecord,
  ) {
    this.lost = new Promise((_, reject) => (this.onLoss = reject));
    this.lost.catch(() => undefined);
    this.update({});
  }

  /** Changes some of the record. */
  update(change: Partial<DaemonRecord>): void {
    this.record = { ...this.record, ...change };
    this.enqueue(() => this.own.writeRecord(this.record));
  }

  /** Records the end, and resolves once all is written. */
  finish(failure?: string): Promise<void> {
    clearInterval(this.checking);
    this.update({ state: 'stopped', failure });
    return this.queue.catch(() => undefined);
  }

  /** After one failure no step runs, since the folder may be another daemon's by now. */
  private enqueue(step: () => Promise<void>): void {
    this.queue = this.queue.then(step);
    this.queue.catch(this.onLoss);
  }

  private async check(): Promise<void> {
    // A look that fails, say for want of file descriptors, proves nothing.
    const stored = await this.own.readRecord().catch(() => this.record);
    if (stored?.pid === this.record.pid) return;
    throw new HowdahError('NOT_FOUND', `${this.own.path} has been moved or removed.`);
  }
}
