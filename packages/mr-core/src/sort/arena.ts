import type { RecordQueue } from './record-queue.js';

const COUNT = 0;
const KEY_LENGTH = 1;
const VALUE_LENGTH = 2;
const HEADER_BYTES = 12;
const HEADER_WORDS = HEADER_BYTES / 4;
const CACHE_LINE_WORDS = 16;
const MAX_COUNT = 2 ** 31 - 1;

/**
 * The memory of a sort buffer. An entry, named by its offset, is one distinct record:
 *
 * ```text
 * | count | key length | value length | key | value | zeros up to a multiple of 4 |
 * ```
 */
export class Arena {
  /** All of it, as bytes. */
  readonly bytes: Uint8Array;
  /** What `prefetch` has read. If it were kept nowhere, the compiler would drop the reads. */
  prefetched = 0;
  private readonly words: Int32Array;

  constructor(capacityBytes: number) {
    this.words = new Int32Array(Math.ceil(capacityBytes / 4));
    this.bytes = new Uint8Array(this.words.buffer);
  }

  /** The room that a record of `recordBytes` takes. */
  static entrySize(recordBytes: number): number {
    return (HEADER_BYTES + recordBytes + 3) & ~3;
  }

  /** Stores the record at the head of `queue`. */
  write(entry: number, queue: RecordQueue): void {
    const { words } = this;
    const { words: source, firstWord, endWord, keyLength, length } = queue;
    const header = entry >> 2;
    words[header + COUNT] = 1;
    words[header + KEY_LENGTH] = keyLength;
    words[header + VALUE_LENGTH] = length - keyLength;
    for (let from = firstWord, to = header + HEADER_WORDS; from < endWord; from++, to++)
      words[to] = source[from]!;
  }

  /** Counts one more copy of the entry, if the head of `queue` is one, and tells whether it did. */
  repeat(entry: number, queue: RecordQueue): boolean {
    const { words } = this;
    const { words: source, firstWord, endWord, keyLength, length } = queue;
    const header = entry >> 2;
    if (words[header + KEY_LENGTH] !== keyLength) return false;
    if (words[header + VALUE_LENGTH] !== length - keyLength) return false;
    for (let from = firstWord, to = header + HEADER_WORDS; from < endWord; from++, to++)
      if (words[to] !== source[from]) return false;
    if (words[header + COUNT] === MAX_COUNT) return false;
    words[header + COUNT]!++;
    return true;
  }

  /**
   * Brings the start of each of `entries[start..end)` into the processor's cache. Here no read waits
   * for another, so their trips to memory overlap; in the loop that needs them, they take turns.
   */
  prefetchHeaders(entries: Int32Array, start: number, end: number): void {
    const { words } = this;
    let read = 0;
    for (let i = start; i < end; i++) read ^= words[entries[i]! >> 2]!;
    this.prefetched = read & 1;
  }

  /** As {@link prefetchHeaders}, and the rest of each entry too, if it is short. */
  prefetch(entries: Int32Array, start: number, end: number): void {
    this.prefetchHeaders(entries, start, end);
    const { words } = this;
    let read = 0;
    for (let i = start; i < end; i++) {
      const last = (this.valueEnd(entries[i]!) - 1) >> 2;
      read ^= words[last]! ^ words[Math.min(last, (entries[i]! >> 2) + CACHE_LINE_WORDS)]!;
    }
    this.prefetched = read & 1;
  }

  /** How many times the record was emitted. */
  count(entry: number): number {
    return this.words[(entry >> 2) + COUNT]!;
  }

  /** Where its key starts. */
  keyStart(entry: number): number {
    return entry + HEADER_BYTES;
  }

  /** Where its key ends and its value starts. */
  keyEnd(entry: number): number {
    return entry + HEADER_BYTES + this.words[(entry >> 2) + KEY_LENGTH]!;
  }

  /** Where its value ends. */
  valueEnd(entry: number): number {
    return this.keyEnd(entry) + this.words[(entry >> 2) + VALUE_LENGTH]!;
  }
}
