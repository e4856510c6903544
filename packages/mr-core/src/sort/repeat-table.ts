import type { Arena } from './arena.js';
import { hashEntry } from './entry.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from './record-queue.js';

const FIRST_SLOTS = 1024;
const MAX_LOAD = 0.5;
/** After this many records, the table asks itself whether it has been of use. */
export const TRIAL_RECORDS = 32 * 1024;
const MIN_USEFUL_REPEATS = TRIAL_RECORDS / 64;
/** If it has not, this many go by it before the next trial. */
export const REST_RECORDS = 7 * TRIAL_RECORDS;

/**
 * A hash table that finds the entry of which a record is a copy. Missing a copy costs only room, so
 * the table rests while records turn out distinct.
 */
export class RepeatTable {
  /** Open addressing. Each slot is two words: a record's hash, and its entry plus one. */
  private slots = new Int32Array(2 * FIRST_SLOTS);
  private size = 0;
  /** For each record of the queue: its hash, and the entry plus one that had that hash, or 0. */
  private readonly hashes = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly found = new Int32Array(MAX_QUEUED_RECORDS);
  private trialRepeats = 0;
  private trialEntries = 0;
  private restLeft = 0;

  constructor(private readonly arena: Arena) {}

  /**
   * Tells whether the records of `queue` are to be looked up. If so, it first fetches from memory
   * what each will most likely need, for all of them at once.
   */
  prepareFor({ words, bounds, head, tail }: RecordQueue): boolean {
    if (this.restsFor(tail - head)) return false;
    const { slots, hashes, found } = this;
    for (let i = head; i < tail; i++) hashes[i] = hashEntry(words, bounds[i]!, bounds[i + 1]!);
    // With no branch to wait for, these trips to memory overlap. The next loop finds them cached.
    for (let i = head; i < tail; i++) found[i] = slots[hashes[i]! & (slots.length - 2)]!;
    for (let i = head; i < tail; i++) found[i] = slots[slotOf(slots, hashes[i]!) + 1]!;
    this.arena.prefetchStarts(found, head, tail);
    return true;
  }

  /** Counts record `i` of the queue as one more copy of an entry, and tells whether it is one. */
  countRepeat(i: number, words: Int32Array, start: number, end: number): boolean {
    const { slots } = this;
    // Its first copy may have been in the queue too.
    const found = this.found[i]! || slots[slotOf(slots, this.hashes[i]!) + 1]!;
    if (found === 0 || !this.arena.repeat(found - 1, words, start, end)) return false;
    this.trialRepeats++;
    return true;
  }

  /** Notes that `entry` holds record `i` of the queue. It takes the place of any with its hash. */
  add(i: number, entry: number): void {
    place(this.slots, this.hashes[i]!, entry + 1);
    this.trialEntries++;
    if (++this.size > (MAX_LOAD * this.slots.length) / 2) this.grow();
  }

  /** Forgets every entry. */
  clear(): void {
    this.slots.fill(0);
    this.size = 0;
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

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] !== 0) place(this.slots, old[from]!, old[from + 1]!);
    }
  }
}

/** The slot that has `hash`, or else the empty one in which it belongs. */
function slotOf(slots: Int32Array, hash: number): number {
  const mask = slots.length - 2;
  let slot = hash & mask;
  while (slots[slot] !== hash && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
  return slot;
}

function place(slots: Int32Array, hash: number, content: number): void {
  const slot = slotOf(slots, hash);
  slots[slot] = hash;
  slots[slot + 1] = content;
}
