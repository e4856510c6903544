import { COUNT, HEADER_BYTES, isSameRecord, KEY_LENGTH, valueEndOf } from './entry.js';
import type { RecordQueue } from './record-queue.js';

const MAX_COUNT = 2 ** 31 - 1;
/** Allocating 100 MiB starts a full garbage collection, so a small map uses only this much. */
const FIRST_BYTES = 64 * 1024;

/** The memory of a sort buffer. It holds entries, each named by its offset in bytes. */
export class Arena {
  /** Its entries, as bytes. A write may move them to a larger array. */
  bytes: Uint8Array;
  private words: Int32Array;

  constructor(
    readonly capacityBytes: number,
    words: Int32Array = new Int32Array(Math.ceil(Math.min(capacityBytes, FIRST_BYTES) / 4)),
  ) {
    this.words = words;
    this.bytes = new Uint8Array(this.words.buffer);
  }

  /** Stores a copy of entry number `i` of the queue. */
  write(entry: number, { words: source, bounds }: RecordQueue, i: number): void {
    if (entry + bounds[i + 1]! - bounds[i]! > this.bytes.length) this.growToCapacity();
    const { words } = this;
    const end = bounds[i + 1]! >> 2;
    for (let from = bounds[i]! >> 2, to = entry >> 2; from < end; from++, to++)
      words[to] = source[from]!;
  }

  /** Counts the copies in entry number `i` of the queue, if it holds the same record, and tells whether it did. */
  repeat(entry: number, { words: source, bounds }: RecordQueue, i: number): boolean {
    const { words } = this;
    const at = entry >> 2;
    const from = bounds[i]! >> 2;
    const count = words[at + COUNT]! + source[from + COUNT]!;
    if (count > MAX_COUNT || !isSameRecord(words, at, source, from, bounds[i + 1]! >> 2))
      return false;
    words[at + COUNT] = count;
    return true;
  }

  /** How many times the record was emitted. */
  count(entry: number): number {
    return this.words[(entry >> 2) + COUNT]!;
  }

  keyStart(entry: number): number {
    return entry + HEADER_BYTES;
  }

  /** Where its key ends and its value starts. */
  keyEnd(entry: number): number {
    return entry + HEADER_BYTES + this.words[(entry >> 2) + KEY_LENGTH]!;
  }

  valueEnd(entry: number): number {
    return valueEndOf(this.words, entry);
  }

  /** Drops its entries, and their memory. */
  shrink(): void {
    this.words = new Int32Array(0);
    this.bytes = new Uint8Array(0);
  }

  private growToCapacity(): void {
    const words = new Int32Array(Math.ceil(this.capacityBytes / 4));
    words.set(this.words);
    this.words = words;
    this.bytes = new Uint8Array(words.buffer);
  }
}
