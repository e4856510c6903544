import type { Arena } from './arena.js';
import { hashEntry } from './entry.js';
import { EntryIndex, NO_ENTRY } from './entry-index.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from './record-queue.js';

/** After this many records, the table asks itself whether it has been of use. */
export const TRIAL_RECORDS = 32 * 1024;
const MIN_USEFUL_REPEATS = TRIAL_RECORDS / 64;
/** If it has not, this many go by it before the next trial. */
export const REST_RECORDS = 7 * TRIAL_RECORDS;

const EVERY_RECORD = Int32Array.from({ length: MAX_QUEUED_RECORDS }, (_, i) => i);

/**
 * Finds the entry of which a record is a copy. Missing a copy costs only room, so the table rests
 * while records turn out distinct.
 */
export class RepeatTable {
  private readonly index: EntryIndex;
  /** For each record of the queue: its hash, and the entry of which it is most likely a copy. */
  private readonly hashes = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly likely = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly left = new Int32Array(MAX_QUEUED_RECORDS);
  private isResting = false;
  private trialRecords = 0;
  private trialEntries = 0;
  private restLeft = 0;

  constructor(private readonly arena: Arena) {
    this.index = new EntryIndex(arena.capacityBytes);
  }

  /**
   * Counts each record of `queue` that is a copy of the first entry that its hash leads to, as
   * nearly every copy is. It takes one step for all of them at a time, so that their trips to memory overlap.
   * @returns The numbers of the other records, in order.
   */
  sift(queue: RecordQueue): Int32Array {
    const { length } = queue;
    this.isResting = this.restsFor(length);
    if (this.isResting) return EVERY_RECORD.subarray(0, length);
    this.hashAll(queue);
    this.index.findFirsts(this.hashes, length, this.likely);
    this.arena.prefetchStarts(this.likely, 0, length);
    return this.left.subarray(0, this.repeatLikely(queue));
  }

  /**
   * Counts a record that `sift` left, if it is a copy after all, and tells whether it is. Its first
   * copy may have been in the queue too, or lie behind another entry with a similar hash.
   */
  countRepeat(queue: RecordQueue, i: number): boolean {
    if (this.isResting) return false;
    const { arena, index } = this;
    let entry = index.first(this.hashes[i]!);
    while (entry !== NO_ENTRY && !arena.repeat(entry, queue, i)) entry = index.next();
    return entry !== NO_ENTRY;
  }

  /** Notes that `entry` holds record `i` of the queue. */
  add(i: number, entry: number): void {
    if (this.isResting) return;
    this.index.add(this.hashes[i]!, entry);
    this.trialEntries++;
  }

  /** Forgets every entry, and what it has learned of the records. */
  clear(): void {
    this.index.clear();
    this.trialRecords = this.trialEntries = this.restLeft = 0;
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

  private restsFor(records: number): boolean {
    if (this.trialRecords >= TRIAL_RECORDS) {
      if (this.trialRecords - this.trialEntries < MIN_USEFUL_REPEATS) this.restLeft = REST_RECORDS;
      this.trialRecords = this.trialEntries = 0;
    }
    const rests = this.restLeft > 0;
    if (rests) this.restLeft -= records;
    else this.trialRecords += records;
    return rests;
  }
}
