/*
 * Hadoop's IFile, the format of spills and map output. A file is a sequence of segments, each sorted:
 *
 *   segment = record* | -1 | -1 | CRC-32 of all that
 *   record  = key length (VInt) | value length (VInt) | key | value
 */
import { HowdahError } from '@howdah/contracts';
import { ByteWriter, checksum, CHECKSUM_BYTES, readVInt, vintSize, writeVInt } from '@howdah/io';
import { LARGE_BYTES, makeRoomFor, readInt32 } from '@howdah/io/framework';
import type { ScratchReader, ScratchWriter } from '../launcher/scratch.js';
import { RecordCursor, type SegmentCursor } from './records.js';

const END_OF_SEGMENT = -1;
const MAX_HEADER_BYTES = 10;
const FLUSH_BYTES = 1024 * 1024;
const READ_BYTES = 256 * 1024;

/** Where a segment is in its file. */
export interface Extent {
  readonly offset: number;
  /** Includes the checksum. */
  readonly sizeBytes: number;
}

/** A segment to read: in memory, with its checksum already checked, or in an open file. */
export type StoredSegment = Uint8Array | (Extent & { readonly file: ScratchReader });

/** Encodes the record whose key and value are next to each other in `view`. */
export function writeRecord(
  out: ByteWriter,
  view: DataView,
  keyStart: number,
  keyEnd: number,
  valueEnd: number,
): void {
  writeVInt(keyEnd - keyStart, out);
  writeVInt(valueEnd - keyEnd, out);
  out.writeWords(view, keyStart, valueEnd);
}

/** Writes segments one after another. Its caller awaits `drain()` whenever `isFull` is set. */
export class IFileWriter {
  /** What has not been written out yet. */
  protected readonly buffer = new ByteWriter();
  /** The key and value of a large record, which follow `buffer` in the file. They are written without a copy. */
  private large?: Uint8Array;
  private flushedBytes = 0;
  private segmentOffset = 0;
  /** The checksum of the current segment, up to `buffer[summedBytes]`. */
  private sum = 0;
  private summedBytes = 0;

  /** How many records have been written, in all segments. */
  records = 0;

  constructor(private readonly file: ScratchWriter) {}

  /** Whether `drain` must come before the next record. */
  get isFull(): boolean {
    return this.buffer.length >= FLUSH_BYTES || this.large !== undefined;
  }

  /** The length of the file so far. */
  get sizeBytes(): number {
    return this.flushedBytes + this.buffer.length + (this.large?.length ?? 0);
  }

  /** Adds a record. If `isFull` is then set, its bytes must not change until `drain` has ended. */
  append(view: DataView, keyStart: number, keyEnd: number, valueEnd: number): void {
    if (valueEnd - keyStart < LARGE_BYTES) {
      writeRecord(this.buffer, view, keyStart, keyEnd, valueEnd);
    } else {
      writeVInt(keyEnd - keyStart, this.buffer);
      writeVInt(valueEnd - keyEnd, this.buffer);
      this.large = new Uint8Array(view.buffer, view.byteOffset + keyStart, valueEnd - keyStart);
    }
    this.records++;
  }

  /** Adds whole records that have their lengths already. */
  appendEncoded(bytes: Uint8Array, records: number): void {
    this.buffer.writeBytes(bytes);
    this.records += records;
  }

  /** Ends a segment. The next record starts another. */
  endSegment(): Extent {
    writeVInt(END_OF_SEGMENT, this.buffer);
    writeVInt(END_OF_SEGMENT, this.buffer);
    this.updateSum();
    this.buffer.writeInt32(this.sum);
    this.sum = 0;
    this.summedBytes = this.buffer.length;
    const offset = this.segmentOffset;
    this.segmentOffset = this.sizeBytes;
    return { offset, sizeBytes: this.sizeBytes - offset };
  }

  /** Writes out what is buffered. */
  async drain(): Promise<void> {
    this.updateSum();
    await this.file.write(this.buffer.written());
    this.flushedBytes += this.buffer.length;
    this.buffer.length = this.summedBytes = 0;
    if (!this.large) return;
    this.sum = checksum(this.large, this.sum);
    await this.file.write(this.large);
    this.flushedBytes += this.large.length;
    this.large = undefined;
  }

  /** Ends the file, after its last segment. */
  async close(): Promise<void> {
    await this.drain();
    await this.file.close();
  }

  private updateSum(): void {
    this.sum = checksum(this.buffer.bytes.subarray(this.summedBytes, this.buffer.length), this.sum);
    this.summedBytes = this.buffer.length;
  }
}

/** Checks a segment's checksum while its bytes are read. */
export class SegmentChecker {
  private sum = 0;
  private readonly trailer = new ByteWriter(CHECKSUM_BYTES);

  constructor(private remainingBytes: number) {}

  /** Whether it has been given the whole segment. */
  get isComplete(): boolean {
    return this.remainingBytes === 0;
  }

  /**
   * Takes the next bytes.
   * @throws `CORRUPT_DATA` with the last of them, if the segment is damaged.
   */
  update(chunk: Uint8Array): void {
    if (chunk.length > this.remainingBytes) throw checksumError();
    const bodyBytes = Math.max(0, this.remainingBytes - CHECKSUM_BYTES);
    this.sum = checksum(chunk.subarray(0, bodyBytes), this.sum);
    this.trailer.writeBytes(chunk.subarray(bodyBytes));
    this.remainingBytes -= chunk.length;
    if (this.isComplete && readInt32(this.trailer.bytes, 0) !== (this.sum | 0))
      throw checksumError();
  }
}

/** The part of a segment that is still on disk. */
interface Unread {
  readonly file: ScratchReader;
  readonly checker: SegmentChecker;
  offset: number;
  sizeBytes: number;
}

/** Reads one segment. A file is read one buffer at a time, and closed after its last byte. */
export class IFileReader extends RecordCursor implements SegmentCursor {
  /** Where the segment's bytes end in the buffer. */
  protected limit = 0;
  /** The size of the current record, with its two lengths. */
  protected recordBytes = 0;
  private readonly unread?: Unread;

  constructor(segment: StoredSegment) {
    super();
    if (segment instanceof Uint8Array) {
      this.setBuffer(segment);
      this.limit = segment.length;
    } else {
      const { file, offset, sizeBytes } = segment;
      this.setBuffer(new Uint8Array(Math.min(sizeBytes, READ_BYTES)));
      this.unread = { file, offset, sizeBytes, checker: new SegmentChecker(sizeBytes) };
    }
  }

  /** The next record starts at `valueEnd`, where the current one ends. */
  next(): boolean {
    if (this.limit - this.valueEnd < MAX_HEADER_BYTES) this.refill(MAX_HEADER_BYTES);
    const keyLength = readVInt(this.bytes, this.valueEnd);
    const keyLengthBytes = vintSize(this.bytes, this.valueEnd);
    const valueLength = readVInt(this.bytes, this.valueEnd + keyLengthBytes);
    const headerBytes = keyLengthBytes + vintSize(this.bytes, this.valueEnd + keyLengthBytes);
    if (keyLength < 0 || valueLength < 0) {
      // This is the end marker, so only the checksum may follow.
      if (this.remainingBytes() !== headerBytes + CHECKSUM_BYTES) throw checksumError();
      return false;
    }
    this.recordBytes = headerBytes + keyLength + valueLength;
    if (this.limit - this.valueEnd < this.recordBytes) {
      if (this.remainingBytes() < this.recordBytes) throw checksumError();
      this.refill(this.recordBytes);
    }
    this.keyStart = this.valueEnd + headerBytes;
    this.keyEnd = this.keyStart + keyLength;
    this.valueEnd = this.keyEnd + valueLength;
    return true;
  }

  remainingBytes(): number {
    return this.limit - this.valueEnd + (this.unread?.sizeBytes ?? 0);
  }

  /** Moves the unused bytes to the start of the buffer, and fills the rest from the file. */
  private refill(wantedBytes: number): void {
    const { unread } = this;
    if (!unread || unread.sizeBytes === 0) return;
    const kept = this.bytes.subarray(this.valueEnd, this.limit);
    // A long record needs a larger buffer, and a very large buffer is never reused.
    if (wantedBytes > this.bytes.length || this.bytes.length >= LARGE_BYTES) {
      makeRoomFor(wantedBytes);
      this.setBuffer(new Uint8Array(Math.max(wantedBytes, READ_BYTES)));
    }
    this.bytes.set(kept);
    const added = this.bytes.subarray(kept.length, kept.length + unread.sizeBytes);
    unread.file.read(added, unread.offset);
    unread.checker.update(added);
    unread.offset += added.length;
    unread.sizeBytes -= added.length;
    if (unread.sizeBytes === 0) unread.file.close();
    this.valueEnd = 0;
    this.limit = kept.length + added.length;
  }
}

function checksumError(): HowdahError {
  return new HowdahError('CORRUPT_DATA', "A map's output does not match its checksum.");
}
