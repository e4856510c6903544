import type { Arena } from './arena.js';
import { hashEntry } from './entry.js';
import { EntryIndex, NO_ENTRY } from './entry-index.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from './record-queue.js';

/** After this many records, the table checks whether it has found enough copies. */
export const TRIAL_RECORDS = 32 * 1024;
const MIN_USEFUL_REPEATS = TRIAL_RECORDS / 64;
/** If it has not, this many records bypass it before the next trial. */
export const BYPASS_RECORDS = 7 * TRIAL_RECORDS;

const EVERY_RECORD = Int32Array.from({ length: MAX_QUEUED_RECORDS }, (_, i) => i);

/**
 * Finds the entry of which a record is a copy. Missing a copy costs only room, so the table is
 * bypassed while most records are distinct.
 */
export class RepeatTable {
  private readonly index: EntryIndex;
  /** For each record of the queue: its hash, and the entry of which it is most likely a copy. */
  private readonly hashes = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly likely = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly left = new Int32Array(MAX_QUEUED_RECORDS);
  private isBypassed = false;
  private trialRecords = 0;
  private trialEntries = 0;
  private bypassLeft = 0;

  constructor(private readonly arena: Arena) {
    this.index = new EntryIndex(arena.capacityBytes);
  }

  /**
   * Counts each record of `queue` that is a copy of the first entry that its hash leads to, as
   * nearly every copy is. Each step is done for all records at once, so that their memory reads overlap.
   * @returns The numbers of the other records, in order.
   */
  countLikelyRepeats(queue: RecordQueue): Int32Array {
    const { length } = queue;
    this.isBypassed = this.shouldBypass(length);
    if (this.isBypassed) return EVERY_RECORD.subarray(0, length);
    this.hashAll(queue);
    this.index.findFirsts(this.hashes, length, this.likely);
    this.arena.prefetchStarts(this.likely, 0, length);
    return this.left.subarray(0, this.repeatLikely(queue));
  }

  /**
   * Counts a record that `countLikelyRepeats` left, if it is a copy after all, and tells whether it is. Its first
   * copy may have been in the queue too, or lie behind another entry with a similar hash.
   */
  countRepeat(queue: RecordQueue, i: number): boolean {
    if (this.isBypassed) return false;
    const { arena, index } = this;
    let entry = index.first(this.hashes[i]!);
    while (entry !== NO_ENTRY && !arena.repeat(entry, queue, i)) entry = index.next();
    return entry !== NO_ENTRY;
  }

  /** Notes that `entry` holds record `i` of the queue. */
  add(i: number, entry: number): void {
    if (this.isBypassed) return;
    this.index.add(this.hashes[i]!, entry);
    this.trialEntries++;
  }

  /** Removes every entry, and starts a new trial. */
  clear(): void {
    this.index.clear();
    this.trialRecords = this.trialEntries = this.bypassLeft = 0;
  }

  private hashAll({ words, bounds, length }: RecordQueue): void {
    const { hashes } = this;
    for (let i = 0; i < length; i++)
      hashes[i] = hashEntry(words, bounds[i]! >> 2, bounds[i + 1]! >> 2);
  }

  /** Returns how many records are left. */
  private repeatLikely(queue: RecordQueue): number {
    const { arena, likely, left } = this;
    let leftCount = 0;
    for (let i = 0; i < queue.length; i++) {
      const entry = likely[i]!;
      if (entry === NO_ENTRY || !arena.repeat(entry, queue, i)) left[leftCount++] = i;
    }
    return leftCount;
  }

  private shouldBypass(records: number): boolean {
    if (this.trialRecords >= TRIAL_RECORDS) {
      if (this.trialRecords - this.trialEntries < MIN_USEFUL_REPEATS)
        this.bypassLeft = BYPASS_RECORDS;
      this.trialRecords = this.trialEntries = 0;
    }
    const bypasses = this.bypassLeft > 0;
    if (bypasses) this.bypassLeft -= records;
    else this.trialRecords += records;
    return bypasses;
  }
}
