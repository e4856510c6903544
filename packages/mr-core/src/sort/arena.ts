import { copyBytes } from '@howdah/io';

const COUNT = 0;
const KEY_LENGTH = 1;
const VALUE_LENGTH = 2;
const HEADER_BYTES = 12;
const MAX_COUNT = 2 ** 31 - 1;

/**
 * The memory of a sort buffer. An entry, named by its offset, is one distinct record:
 *
 * ```text
 * | count | key length | value length | key | value | padding to a multiple of 4 |
 * ```
 */
export class Arena {
  /** All of it, as bytes. */
  readonly bytes: Uint8Array;
  private readonly words: Int32Array;

  constructor(capacityBytes: number) {
    this.words = new Int32Array(Math.ceil(capacityBytes / 4));
    this.bytes = new Uint8Array(this.words.buffer);
  }

  /** The room that a record of `recordBytes` takes. */
  static entrySize(recordBytes: number): number {
    return (HEADER_BYTES + recordBytes + 3) & ~3;
  }

  /** Stores `record[0..length)`, whose key is its first `keyLength` bytes. */
  write(entry: number, record: Uint8Array, keyLength: number, length: number): void {
    const header = entry >> 2;
    this.words[header + COUNT] = 1;
    this.words[header + KEY_LENGTH] = keyLength;
    this.words[header + VALUE_LENGTH] = length - keyLength;
    copyBytes(record, 0, length, this.bytes, entry + HEADER_BYTES);
  }

  /** Counts one more copy of the entry, if `record` is one, and tells whether it did. */
  repeat(entry: number, record: Uint8Array, keyLength: number, length: number): boolean {
    const { words, bytes } = this;
    const header = entry >> 2;
    if (words[header + KEY_LENGTH] !== keyLength) return false;
    if (words[header + VALUE_LENGTH] !== length - keyLength) return false;
    for (let i = 0; i < length; i++)
      if (bytes[entry + HEADER_BYTES + i] !== record[i]) return false;
    if (words[header + COUNT] === MAX_COUNT) return false;
    words[header + COUNT]!++;
    return true;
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
