import { HowdahError } from '@howdah/contracts';
import { viewOf } from './bytes.js';
import { copyBytes } from './fast/short-copies.js';
import { LARGE_BYTES, makeRoomFor } from './large-buffers.js';
import { MAX_SHORT_LENGTH, MAX_UNIT_BYTES, tryWriteShort } from './fast/short-text.js';
import { copyWords } from './fast/words.js';

const encoder = new TextEncoder();

/**
 * A buffer that grows as it is written: Hadoop's `DataOutputBuffer`. Set `length` to 0 to use it again.
 *
 * @example
 * ```ts
 * const out = new ByteWriter();
 * out.writeInt32(1);
 * out.writeUtf8('a');
 * out.written(); // Uint8Array [0, 0, 0, 1, 97]
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export class ByteWriter {
  /** The buffer, valid up to `length`. It is replaced when it grows. */
  bytes: Uint8Array;
  /** The same memory as `bytes`. */
  view: DataView;
  /** How many bytes have been written. */
  length = 0;

  constructor(capacityBytes = 256) {
    makeRoomFor(capacityBytes);
    this.bytes = new Uint8Array(capacityBytes);
    this.view = viewOf(this.bytes);
  }

  /** A writer that has written `bytes`, and uses them as its buffer. */
  static over(bytes: Uint8Array): ByteWriter {
    return Object.assign(new ByteWriter(0), { bytes, view: viewOf(bytes), length: bytes.length });
  }

  /** A view of what has been written, valid until the next write. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** What has been written, for the caller to keep. The writer is then empty. */
  take(): Uint8Array {
    const written = this.written();
    this.length = 0;
    if (written.length < LARGE_BYTES) return written.slice();
    this.bytes = new Uint8Array(0);
    this.view = viewOf(this.bytes);
    return written;
  }

  /** Makes sure that there is space for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  /** Adds the low 8 bits of `byte`. */
  writeByte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  /** Adds a big-endian 32-bit integer. */
  writeInt32(value: number): void {
    this.reserve(4);
    this.view.setInt32(this.length, value);
    this.length += 4;
  }

  /** Adds a range of `from`. */
  writeRange(from: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    copyBytes(from, start, end, this.bytes, this.length);
    this.length += end - start;
  }

  /** As {@link writeRange}, but faster, for a caller that has a view. */
  writeWords(from: DataView, start: number, end: number): void {
    this.reserve(end - start);
    copyWords(from, start, end, this.view, this.length);
    this.length += end - start;
  }

  /** Adds all of `from`. */
  writeBytes(from: Uint8Array): void {
    this.reserve(from.length);
    this.bytes.set(from, this.length);
    this.length += from.length;
  }

  /**
   * Adds `text` as UTF-8.
   * @throws `BAD_RECORD` for a lone surrogate, which UTF-8 cannot hold.
   */
  writeUtf8(text: string): void {
    if (text.length > MAX_SHORT_LENGTH) return this.encode(text);
    this.reserve(MAX_UNIT_BYTES * text.length);
    const end = tryWriteShort(text, this.bytes, this.length);
    if (end >= 0) this.length = end;
    else this.encode(text);
  }

  private grow(count: number): void {
    makeRoomFor(this.length + count);
    const larger = new Uint8Array(Math.max(this.length + count + 64, this.bytes.length * 2));
    larger.set(this.written());
    this.bytes = larger;
    this.view = viewOf(larger);
  }

  private encode(text: string): void {
    if (!text.isWellFormed()) {
      const problem = 'a string holds half of a surrogate pair, which UTF-8 cannot store';
      throw new HowdahError(
        'BAD_RECORD',
        `${problem}. Split strings with [...text], not by index.`,
      );
    }
    this.reserve(MAX_UNIT_BYTES * text.length);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }
}
