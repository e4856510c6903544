import type { Arena } from './arena.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from './record-queue.js';

const FIRST_SLOTS = 1024;
const MAX_LOAD = 0.7;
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
  /** For each record of the queue: its hash, and the entry in its first slot. */
  private readonly hashes = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly likelyEntries = new Int32Array(MAX_QUEUED_RECORDS);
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
    const { slots, hashes, likelyEntries } = this;
    const mask = slots.length - 2;
    for (let i = head; i < tail; i++) hashes[i] = hashWords(words, bounds[i]!, bounds[i + 1]!);
    for (let i = head; i < tail; i++) likelyEntries[i] = slots[(hashes[i]! & mask) + 1]!;
    this.arena.prefetchHeaders(likelyEntries, head, tail);
    return true;
  }

  /** Counts the head of `queue` as one more copy of an entry, if it is one, and tells whether it is. */
  countRepeat(queue: RecordQueue): boolean {
    const { slots, arena } = this;
    const hash = this.hashes[queue.head]!;
    const mask = slots.length - 2;
    for (let slot = hash & mask; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash || !arena.repeat(slots[slot + 1]! - 1, queue)) continue;
      this.trialRepeats++;
      return true;
    }
    return false;
  }

  /** Notes that `entry` holds the head of `queue`. */
  add(entry: number, queue: RecordQueue): void {
    place(this.slots, this.hashes[queue.head]!, entry + 1);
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

function place(slots: Int32Array, hash: number, content: number): void {
  const mask = slots.length - 2;
  let slot = hash & mask;
  while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
  slots[slot] = hash;
  slots[slot + 1] = content;
}

/** Multiplying carries each bit upwards, and the shift brings it back to the low bits that pick a slot. */
function hashWords(words: Int32Array, start: number, end: number): number {
  let hash = end - start;
  for (let i = start; i < end; i++) {
    hash = Math.imul(hash ^ words[i]!, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 15);
}
