import type { Arena } from './arena.js';
import { hashEntry } from './entry.js';
import { EntryIndex, NO_ENTRY } from './entry-index.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from './record-queue.js';
import { RepeatTrial } from './repeat-trial.js';

const EVERY_RECORD = Int32Array.from({ length: MAX_QUEUED_RECORDS }, (_, i) => i);

/** Finds the entry of which a record is a copy. */
export class RepeatTable {
  private readonly index: EntryIndex;
  /** The hash of each record of the queue. */
  private readonly hashes = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly left = new Int32Array(MAX_QUEUED_RECORDS);
  private isBypassed = false;
  private trial = new RepeatTrial();

  constructor(private readonly arena: Arena) {
    this.index = new EntryIndex(arena.capacityBytes);
  }

  /**
   * Counts each record of `queue` that is a copy of an entry.
   * @returns The numbers of the other records, in order.
   */
  countRepeats(queue: RecordQueue): Int32Array {
    const { words, bounds, length } = queue;
    this.isBypassed = this.trial.shouldBypass(queue);
    if (this.isBypassed) return EVERY_RECORD.subarray(0, length);
    let leftCount = 0;
    for (let i = 0; i < length; i++) {
      this.hashes[i] = hashEntry(words, bounds[i]! >> 2, bounds[i + 1]! >> 2);
      if (!this.countRepeat(queue, i)) this.left[leftCount++] = i;
    }
    return this.left.subarray(0, leftCount);
  }

  /** Counts record `i` if it is a copy, and tells whether it is. Its first copy may have been in the queue too. */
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
    this.trial.countDistinct(1);
  }

  /** Removes every entry, and starts a new trial. */
  clear(): void {
    this.index.clear();
    this.trial = new RepeatTrial();
  }
}
