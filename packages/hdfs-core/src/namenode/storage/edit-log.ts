import { hasCode, HowdahError, messageOf, required, type Reporter } from '@howdah/contracts';
import { ignore, Signal } from '@howdah/flow';
import { Mutex } from 'async-mutex';
import { toJsonRecord } from '../../common/records.js';
import type { Edit } from '../namespace/edits.js';
import type { NameDirectory } from './name-directory.js';
import { nameOf, type Batch } from './name-files.js';

/** A batch becomes one string, so it is bounded. An edit weighs 1, and a concat 1 for each source. */
const MAX_BATCH_WEIGHT = 1000;

const ADVICE =
  'It takes no more changes. Make room on the disk or repair it, if need be, and then run ' +
  '`howdah dfsadmin -saveNamespace`, which saves the namespace from memory. Do not kill it first.';

/**
 * The write-ahead log. Edits that arrive during one sync share the next, so many clients cost few
 * syncs. Every directory gets every batch; one that fails is dropped. When the last one fails, so
 * does the log.
 */
export class EditLog {
  /** Once the last directory has failed: why, and what the user can do. */
  failure?: HowdahError;
  /** Is called with that failure, before any caller gets it. */
  onFailure: (failure: HowdahError) => void = ignore;
  /** The last edit that is durable. */
  syncedTxid: number;
  /** How many bytes have been logged in this epoch. */
  loggedBytes = 0;

  private readonly pending: Edit[] = [];
  private readonly mutex = new Mutex();
  private readonly changed = new Signal();
  private lastTxid: number;
  private segmentTxid?: number;
  /** Why no more can be logged, and whether the unsynced edits are known to be on no disk. */
  private end?: { readonly error: HowdahError; readonly isRolledBack: boolean };
  private readonly checks = new Mutex();
  private nextCheck?: Promise<void>;

  constructor(
    /** The directories that still work. */
    public directories: readonly NameDirectory[],
    /** Counts the starts of the NameNode. */
    readonly epoch: number,
    txid: number,
    private readonly report: Reporter,
  ) {
    this.lastTxid = this.syncedTxid = txid;
  }

  /** Whether memory holds edits that no directory could take. */
  get hasLostEdits(): boolean {
    return this.failure !== undefined && this.lastTxid > this.syncedTxid;
  }

  /** Queues an edit. Its caller waits for {@link synced}, which is what bounds the queue. */
  append(edit: Edit): void {
    this.lastTxid++;
    if (this.pending.push(edit) === 1) this.flushSoon();
  }

  /**
   * Resolves once every edit so far is durable.
   * @param isAuthor - Whether the caller made the latest edit.
   * @throws the disk's error to an author whose edit is certainly lost. Anyone else gets
   *   `CONNECTION_LOST`, which promises nothing, and asks again.
   */
  async synced(isAuthor = false): Promise<void> {
    const txid = this.lastTxid;
    await this.changed.until(() => this.syncedTxid >= txid || this.end !== undefined);
    if (this.syncedTxid >= txid) return;
    const { error, isRolledBack } = required(this.end, 'the reason why the log has ended');
    const failure = this.failure ?? error;
    throw isAuthor && isRolledBack ? failure : new HowdahError('CONNECTION_LOST', failure.message);
  }

  /**
   * Drops each directory that has lost a file. Writing would not show that, since the system lets a
   * deleted file be written. Callers that come during one check share the next. Never rejects.
   */
  checkDirectories(): Promise<void> {
    return (this.nextCheck ??= this.checks.runExclusive(async () => {
      this.nextCheck = undefined;
      if (this.end) return;
      const check = (directory: NameDirectory): Promise<void> => directory.check();
      // Only a directory that has failed makes the writes wait.
      await Promise.all(this.directories.map(check)).catch(() =>
        this.mutex.runExclusive(() => this.inEach(check)).catch(ignore),
      );
    }));
  }

  /** Begins a new segment, unless the current one is empty. Returns the last edit before it. */
  roll(): Promise<number> {
    return this.mutex.runExclusive(async () => {
      const txid = this.syncedTxid + 1;
      const name = nameOf({ kind: 'edits', epoch: this.epoch, txid });
      if (txid !== this.segmentTxid) await this.inEach((directory) => directory.startSegment(name));
      this.segmentTxid = txid;
      return txid - 1;
    });
  }

  /**
   * Does `work` in every directory at once, and drops those where it fails.
   * @throws if none is left.
   */
  async inEach(work: (directory: NameDirectory) => Promise<void>): Promise<void> {
    if (this.end) throw this.end.error;
    const tried = this.directories;
    const results = await Promise.allSettled(tried.map(work));
    let cause: unknown;
    const working: NameDirectory[] = [];
    for (const [index, directory] of tried.entries()) {
      const result = results[index];
      if (result?.status !== 'rejected') {
        working.push(directory);
        continue;
      }
      cause = result.reason;
      this.report({
        type: 'namedir.dropped',
        directory: directory.label,
        reason: messageOf(cause),
      });
      await directory.close();
    }
    this.directories = working;
    if (this.directories.length === 0) throw await this.fail(tried, cause);
  }

  /** Finishes the edits under way, and closes the files. */
  close(): Promise<void> {
    return this.mutex.runExclusive(async () => {
      // With a record after it, damage to the last real batch cannot be mistaken for an unfinished write.
      await this.write([]).catch(ignore);
      const error = new HowdahError('CONNECTION_LOST', 'The NameNode has stopped.');
      this.end ??= { error, isRolledBack: false };
      this.changed.notify();
      for (const directory of this.directories) await directory.close();
    });
  }

  private flushSoon(): void {
    const flush = async (): Promise<void> => {
      const edits = this.takeBatch();
      if (this.pending.length > 0) this.flushSoon();
      await this.write(edits);
    };
    // Callers of `synced` get any failure.
    this.mutex.runExclusive(flush).catch(ignore);
  }

  private takeBatch(): Edit[] {
    let count = 0;
    let weight = 0;
    for (const edit of this.pending) {
      if (weight >= MAX_BATCH_WEIGHT) break;
      count++;
      weight += edit.op === 'concat' ? edit.sources.length : 1;
    }
    return this.pending.splice(0, count);
  }

  private async write(edits: readonly Edit[]): Promise<void> {
    const batch: Batch = { txid: this.syncedTxid + edits.length, edits };
    const record = toJsonRecord(batch);
    await this.inEach((directory) => directory.write(record));
    this.loggedBytes += record.length;
    this.syncedTxid = batch.txid;
    this.changed.notify();
  }

  private async fail(last: readonly NameDirectory[], cause: unknown): Promise<HowdahError> {
    // A failed write may have left the whole batch behind, and a refused edit must not appear at the next start.
    const results = await Promise.allSettled(last.map((directory) => directory.rollBack()));
    const error = new HowdahError(
      hasCode(cause, 'STORAGE_FULL') ? 'STORAGE_FULL' : 'IO_ERROR',
      `The NameNode cannot write to any name directory. ${messageOf(cause)}`,
      { cause },
    );
    this.end = { error, isRolledBack: results.every(({ status }) => status === 'fulfilled') };
    this.failure = new HowdahError(error.code, `${error.message} ${ADVICE}`, { cause });
    this.onFailure(this.failure);
    this.changed.notify();
    return error;
  }
}
