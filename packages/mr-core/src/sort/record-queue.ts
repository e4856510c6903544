import { ByteWriter } from '@howdah/io';
import {
  COUNT,
  entryWords,
  HEADER_BYTES,
  KEY_LENGTH,
  MIN_ENTRY_WORDS,
  VALUE_LENGTH,
} from './entry.js';

/** The most records that a queue holds. */
export const MAX_QUEUED_RECORDS = 256;

const MAX_BYTES = 16 * 1024;
/** The queue stays small beside its sort buffer, so that it hardly puts a spill off. */
const SHARE_OF_BUFFER = 1 / 64;

/**
 * A few entries on their way to the sort buffer, which takes many faster than it takes one. It is
 * filled, then emptied, and only then filled again.
 */
export class RecordQueue {
  /** The number of the first entry that still waits. */
  head = 0;
  /** The number after that of the last. */
  tail = 0;
  /** Entry `i` is `words[bounds[i]..bounds[i + 1])`. */
  readonly bounds = new Int32Array(MAX_QUEUED_RECORDS + 1);
  /** The entries. */
  words: Int32Array = new Int32Array(0);

  private readonly out = new ByteWriter();
  /** The same memory as `words`. */
  private bytes?: Uint8Array;
  private readonly limitWords: number;
  /** Where the entry that is being written starts, in words. */
  private start = 0;
  private byteCount = 0;

  constructor(sortBufferBytes: number) {
    this.limitWords = Math.min(MAX_BYTES, Math.ceil(sortBufferBytes * SHARE_OF_BUFFER)) >> 2;
  }

  /** Whether no entry waits. */
  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  /** The size of the entry at the head. */
  get headBytes(): number {
    return 4 * (this.bounds[this.head + 1]! - this.bounds[this.head]!);
  }

  /** Starts a record, in place of any that was not ended, and tells where to write its key and value. */
  startRecord(): ByteWriter {
    this.out.length = 4 * this.start + HEADER_BYTES;
    return this.out;
  }

  /** Ends the record, whose value began at `keyEnd`, and tells whether the queue is now full. */
  endRecord(keyEnd: number): boolean {
    const { out, start } = this;
    const keyStart = 4 * start + HEADER_BYTES;
    const end = start + entryWords(out.length - keyStart);
    const { words } = this;
    if (out.bytes !== this.bytes || end > words.length)
      return this.followWriter().endRecord(keyEnd);
    words[start + COUNT] = 1;
    words[start + KEY_LENGTH] = keyEnd - keyStart;
    words[start + VALUE_LENGTH] = out.length - keyEnd;
    this.byteCount += out.length - keyStart;
    this.bounds[++this.tail] = this.start = end;
    return this.tail === MAX_QUEUED_RECORDS || end >= this.limitWords;
  }

  /** Drops the entries before number `head`. */
  dropBefore(head: number): void {
    this.head = head;
    if (!this.isEmpty) return;
    // All the next entries' zeros at once.
    this.words.fill(0, 0, this.start);
    this.head = this.tail = this.start = 0;
  }

  /** The bytes in all the keys and values that have come since it was last asked. */
  takeByteCount(): number {
    const { byteCount } = this;
    this.byteCount = 0;
    return byteCount;
  }

  /** The writer has moved to a larger buffer, or must, to hold the entry's zeros. */
  private followWriter(): this {
    const { out } = this;
    out.reserve(4 * MIN_ENTRY_WORDS);
    this.bytes = out.bytes;
    this.words = new Int32Array(out.bytes.buffer, 0, out.bytes.length >> 2);
    return this;
  }
}
