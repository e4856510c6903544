import { ByteWriter } from '@howdah/io';

/** The most records that a queue holds. */
export const MAX_QUEUED_RECORDS = 256;

const MAX_BYTES = 16 * 1024;
/** The queue stays small beside its sort buffer, so that it hardly puts a spill off. */
const SHARE_OF_BUFFER = 1 / 64;

/**
 * A few serialised records on their way to the sort buffer, which takes many faster than one. Each
 * is filled with zeros to a whole number of words, to be hashed, compared and copied by the word.
 *
 * It is filled, then emptied, and only then filled again.
 */
export class RecordQueue {
  /** The number of the record at the head. */
  head = 0;
  /** The number after that of the last record. */
  tail = 0;
  /** Record `i` is `words[bounds[i]..bounds[i + 1])`. */
  readonly bounds = new Int32Array(MAX_QUEUED_RECORDS + 1);
  /** The records. */
  words: Int32Array = new Int32Array(0);

  private readonly out = new ByteWriter();
  private readonly keyLengths = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly lengths = new Int32Array(MAX_QUEUED_RECORDS);
  private readonly limitBytes: number;
  private byteCount = 0;

  constructor(sortBufferBytes: number) {
    this.limitBytes = Math.min(MAX_BYTES, Math.ceil(sortBufferBytes * SHARE_OF_BUFFER));
  }

  /** Whether no record waits. */
  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  /** Where the record at the head starts in `words`. */
  get firstWord(): number {
    return this.bounds[this.head]!;
  }

  /** Where it ends. */
  get endWord(): number {
    return this.bounds[this.head + 1]!;
  }

  /** The length of its key, in bytes. */
  get keyLength(): number {
    return this.keyLengths[this.head]!;
  }

  /** The length of its key and value, in bytes. */
  get length(): number {
    return this.lengths[this.head]!;
  }

  /** Starts a record, in place of any that was not ended, and tells where its key is to be written. */
  startKey(): ByteWriter {
    this.out.length = 4 * this.bounds[this.tail]!;
    return this.out;
  }

  /** Ends the key, and tells where the value is to be written. */
  startValue(): ByteWriter {
    this.keyLengths[this.tail] = this.out.length - 4 * this.bounds[this.tail]!;
    return this.out;
  }

  /** Ends the record, and tells whether the queue is now full. */
  endRecord(): boolean {
    const { out, bounds, tail } = this;
    const end = out.length;
    this.byteCount += this.lengths[tail] = end - 4 * bounds[tail]!;
    out.writeInt32(0);
    bounds[tail + 1] = (end + 3) >> 2;
    // The writer has moved to a larger buffer.
    if (out.bytes.length >> 2 !== this.words.length)
      this.words = new Int32Array(out.bytes.buffer, 0, out.bytes.length >> 2);
    return ++this.tail === MAX_QUEUED_RECORDS || end >= this.limitBytes;
  }

  /** Drops the record at the head. */
  shift(): void {
    if (++this.head === this.tail) this.head = this.tail = 0;
  }

  /** The bytes in all the keys and values that have come since it was last asked. */
  takeByteCount(): number {
    const { byteCount } = this;
    this.byteCount = 0;
    return byteCount;
  }
}
