import { COUNT, HEADER_BYTES, isSameRecord, KEY_LENGTH, VALUE_LENGTH } from './entry.js';
import { prefetchEntries } from './prefetch.js';

const MAX_COUNT = 2 ** 31 - 1;
const CACHE_LINE_WORDS = 16;

/** The memory of a sort buffer. It holds entries, each named by its offset in bytes. */
export class Arena {
  /** All of it, as bytes. */
  readonly bytes: Uint8Array;
  /** What was last prefetched. If it were kept nowhere, the compiler would drop the reads. */
  prefetched = 0;
  private readonly words: Int32Array;

  constructor(capacityBytes: number) {
    this.words = new Int32Array(Math.ceil(capacityBytes / 4));
    this.bytes = new Uint8Array(this.words.buffer);
  }

  /** Stores the entry `source[start..end)`. */
  write(entry: number, source: Int32Array, start: number, end: number): void {
    const { words } = this;
    for (let from = start, to = entry >> 2; from < end; from++, to++) words[to] = source[from]!;
  }

  /** Counts one more copy of the entry, if `source[start..end)` is one, and tells whether it did. */
  repeat(entry: number, source: Int32Array, start: number, end: number): boolean {
    const { words } = this;
    const at = entry >> 2;
    const count = words[at + COUNT]!;
    if (count === MAX_COUNT || !isSameRecord(words, at, source, start, end)) return false;
    words[at + COUNT] = count + 1;
    return true;
  }

  /** Brings the start of each of `entries[start..end)` into the processor's cache. */
  prefetchStarts(entries: Int32Array, start: number, end: number): void {
    prefetchEntries(this.bytes, entries, start, end);
  }

  /** As {@link prefetchStarts}, and the rest of each entry too, if it is short. */
  prefetch(entries: Int32Array, start: number, end: number): void {
    this.prefetchStarts(entries, start, end);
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
