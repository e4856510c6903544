import type { Arena } from './arena.js';
import { hashEntry } from './entry.js';
import { EntryIndex, NO_ENTRY } from './entry-index.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from './record-queue.js';

/** After this many records, the table asks itself whether it has been of use. */
export const TRIAL_RECORDS = 32 * 1024;
const MIN_USEFUL_REPEATS = TRIAL_RECORDS / 64;
/** If it has not, this many go by it before the next trial. */
export const REST_RECORDS = 7 * TRIAL_RECORDS;

/**
 * Finds the entry of which a record is a copy. Missing a copy costs only room, so the table rests
 * while records turn out distinct.
 */
export class RepeatTable {
  private readonly index: EntryIndex;
  /** For each record of the queue: its hash, and the entry of which it is most likely a copy. */
  private readonly hashes = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly likely = new Int32Array(MAX_QUEUED_RECORDS);
  private trialRepeats = 0;
  private trialEntries = 0;
  private restLeft = 0;

  constructor(private readonly arena: Arena) {
    this.index = new EntryIndex(arena.bytes.length);
  }

  /**
   * Tells whether the records of `queue` are to be looked up. If so, it first fetches from memory
   * what each will most likely need, for all of them at once.
   */
  prepareFor({ words, bounds, head, tail }: RecordQueue): boolean {
    if (this.restsFor(tail - head)) return false;
    const { hashes, likely } = this;
    for (let i = head; i < tail; i++) hashes[i] = hashEntry(words, bounds[i]!, bounds[i + 1]!);
    this.index.findFirsts(hashes, head, tail, likely);
    this.arena.prefetchStarts(likely, head, tail);
    return true;
  }

  /** Counts record `i` of the queue as one more copy of an entry, and tells whether it is one. */
  countRepeat(i: number, words: Int32Array, start: number, end: number): boolean {
    const { arena, index } = this;
    let entry = this.likely[i]!;
    if (entry === NO_ENTRY || !arena.repeat(entry, words, start, end)) {
      // Its first copy may have been in the queue too, or lie behind another with a similar hash.
      entry = index.first(this.hashes[i]!);
      while (entry !== NO_ENTRY && !arena.repeat(entry, words, start, end)) entry = index.next();
      if (entry === NO_ENTRY) return false;
    }
    this.trialRepeats++;
    return true;
  }

  /** Notes that `entry` holds record `i` of the queue. */
  add(i: number, entry: number): void {
    this.index.add(this.hashes[i]!, entry);
    this.trialEntries++;
  }

  /** Forgets every entry. */
  clear(): void {
    this.index.clear();
  }

  private restsFor(records: number): boolean {
    if (this.trialRepeats + this.trialEntries >= TRIAL_RECORDS) {
      if (this.trialRepeats < MIN_USEFUL_REPEATS) this.restLeft = REST_RECORDS;
      this.trialRepeats = this.trialEntries = 0;
    }
    if (this.restLeft <= 0) return false;
    this.restLeft -= records;
    return true;
  }
}
