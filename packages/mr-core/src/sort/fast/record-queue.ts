import { ByteWriter } from '@howdah/io';
import { LARGE_BYTES } from '@howdah/io/framework';
import {
  COUNT,
  entryBytes,
  HEADER_BYTES,
  KEY_LENGTH,
  MIN_ENTRY_BYTES,
  VALUE_LENGTH,
} from './entry.js';

/** The most records that a queue holds. */
export const MAX_QUEUED_RECORDS = 256;

const MAX_BYTES = 16 * 1024;
/** The queue stays small compared with its sort buffer, so that it hardly delays a spill. */
const SHARE_OF_BUFFER = 1 / 64;

/**
 * A few entries on their way to the sort buffer, which adds a batch faster than single records. It is
 * filled, then emptied, and only then filled again.
 */
export class RecordQueue {
  /** How many entries wait. */
  length = 0;
  /** Whether the last value that was serialised is an object. It is a sample of what the map emits. */
  endsWithObject = false;
  /** Entry `i` is the bytes from `bounds[i]` to `bounds[i + 1]`. */
  readonly bounds = new Int32Array(MAX_QUEUED_RECORDS + 1);

  /** It has room for a full queue of the shortest entries, and grows for a longer one. */
  private readonly out = new ByteWriter(MAX_BYTES + MIN_ENTRY_BYTES);
  words = wordsOf(this.out.bytes);
  private bytes = this.out.bytes;
  private readonly limitBytes: number;
  /** Where the last entry ends. */
  private end = 0;
  private byteCount = 0;

  constructor(sortBufferBytes: number) {
    this.limitBytes = Math.min(MAX_BYTES, Math.ceil(sortBufferBytes * SHARE_OF_BUFFER)) | 0;
  }

  /** Whether it must be emptied before the next record. */
  get isFull(): boolean {
    return this.length === MAX_QUEUED_RECORDS || this.end >= this.limitBytes;
  }

  /** Whether its last entry is too large to be worth copying. Any such entry fills the queue. */
  get isLarge(): boolean {
    return this.end >= LARGE_BYTES;
  }

  /** The size of the first entry. */
  get headBytes(): number {
    return this.bounds[1]!;
  }

  /** Starts a record, in place of any that was not ended, and tells where to write its key and value. */
  startRecord(): ByteWriter {
    this.out.length = this.end + HEADER_BYTES;
    return this.out;
  }

  /** Ends the record, whose value began at `keyEnd`. */
  endRecord(keyEnd: number): void {
    const { out, end: start } = this;
    const keyLength = keyEnd - start - HEADER_BYTES;
    const valueLength = out.length - keyEnd;
    const sizeBytes = entryBytes(keyLength + valueLength);
    if (out.bytes !== this.bytes || (start + sizeBytes) >> 2 > this.words.length)
      this.updateViews();
    const { words } = this;
    words[(start >> 2) + COUNT] = 1;
    words[(start >> 2) + KEY_LENGTH] = keyLength;
    words[(start >> 2) + VALUE_LENGTH] = valueLength;
    this.byteCount += keyLength + valueLength;
    this.bounds[++this.length] = this.end = start + sizeBytes;
  }

  /** Drops every entry but those whose numbers are in `kept`, which ascends, and is usually empty. */
  keepOnly(kept: Int32Array): void {
    const { bytes, bounds } = this;
    let end = 0;
    kept.forEach((number, i) => {
      const [from, to] = [bounds[number]!, bounds[number + 1]!];
      bytes.copyWithin(end, from, to);
      bounds[i] = end;
      end += to - from;
    });
    // This writes the padding of all the next entries at once.
    bytes.fill(0, end, this.end);
    this.length = kept.length;
    bounds[kept.length] = this.end = end;
  }

  /** The bytes in all the keys and values that were added since the last call. */
  takeByteCount(): number {
    const { byteCount } = this;
    this.byteCount = 0;
    return byteCount;
  }

  /** The writer has moved to a larger buffer, or must, to hold the entry's zeros. */
  private updateViews(): void {
    this.out.reserve(MIN_ENTRY_BYTES);
    this.bytes = this.out.bytes;
    this.words = wordsOf(this.bytes);
  }
}

function wordsOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(bytes.buffer, 0, bytes.length >> 2);
}
