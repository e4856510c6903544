import { HowdahError } from '@howdah/contracts';
import type { DaemonFolder, DaemonRecord } from '../folder/daemon-folder.js';

const CHECK_MS = 500;
/** The longest time between two touches of a running daemon's record. */
export const TOUCH_MS = 2000;

/** Keeps a daemon's record up to date, and notices if its folder is moved or removed. */
export class Recorder {
  /**
   * Rejects if the record cannot be written or is gone. `cluster stop` could then not find the
   * daemon.
   */
  readonly lost: Promise<never>;

  private readonly checking = setInterval(() => this.enqueue(() => this.check()), CHECK_MS).unref();
  private queue: Promise<void> = Promise.resolve();
  private onLoss: (error: unknown) => void = () => undefined;
  private isBehind = false;
  private misses = 0;
  private checks = 0;

  /**
   * @param reclaim - For a daemon that must not exit when its folder is gone. It makes the folder
   *   again, returns false if that fails for now, and throws if it can never work.
   */
  constructor(
    private readonly own: DaemonFolder,
    private record: DaemonRecord,
    private readonly reclaim?: () => Promise<boolean>,
  ) {
    this.lost = new Promise((_, reject) => (this.onLoss = reject));
    this.lost.catch(() => undefined);
    this.update({});
  }

  /** Changes some fields of the record, and writes it. */
  update(change: Partial<DaemonRecord>): void {
    this.record = { ...this.record, ...change };
    this.enqueue(() => this.write());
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

  private async write(): Promise<void> {
    try {
      await this.own.writeRecord(this.record);
      this.isBehind = false;
    } catch (error) {
      // The daemon may have failed because of this same disk.
      if (this.record.failure === undefined) throw error;
      this.isBehind = true;
    }
  }

  private async check(): Promise<void> {
    // A read that fails, for example for lack of file descriptors, does not show that the record is
    // gone.
    const stored = await this.own.readRecord().catch(() => this.record);
    this.misses = stored?.pid === this.record.pid ? 0 : this.misses + 1;
    if (this.misses === 0) {
      if (this.isBehind) await this.write();
      const isDue = ++this.checks % (TOUCH_MS / CHECK_MS) === 0;
      return isDue ? this.own.touchRecord().catch(() => undefined) : undefined;
    }
    if (!this.reclaim) throw movedOrRemoved(this.own.path);
    // Not at the first miss, when the removal of the whole cluster may be under way.
    if (this.misses > 1 && (await this.reclaim())) await this.write();
  }
}

/** The error for a folder that is no longer where its daemon started. */
export function movedOrRemoved(path: string): HowdahError {
  return new HowdahError('NOT_FOUND', `${path} has been moved or removed.`);
}
