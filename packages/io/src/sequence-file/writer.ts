import { HowdahError, required, type FileWriter } from '@howdah/contracts';
import { sha256 } from '@noble/hashes/sha2.js';
import { ByteWriter } from '../byte-writer.js';
import type { WritableCompressionCodec } from '../compression/codec.js';
import { writeVInt } from '../vint.js';
import { SYNC_BYTES, SYNC_ESCAPE, writeHeader, type SequenceFileHeader } from './header.js';

const SYNC_INTERVAL_BYTES = 2000;
const FLUSH_BYTES = 1024 * 1024;
/** Far enough below what a reader accepts to leave room for the rest of a block. */
const MAX_RECORD_BYTES = 100 * 1024 * 1024;

/** The header to give a new SequenceFile, and the size of its blocks. */
export interface SequenceFileOptions extends SequenceFileHeader<WritableCompressionCodec> {
  /** How many raw bytes make a block, in that layout; 1,000,000 by default. */
  readonly blockBytes?: number;
}

/** Takes records without waiting. In return, its caller awaits `drain()` when `isFull` is set. */
export interface RawRecordWriter {
  /**
   * Adds a serialised key and value. The caller may reuse both afterwards.
   * @throws `BAD_RECORD`
   */
  append(key: Uint8Array, value: Uint8Array): void;
  /** Whether `drain` must come before the next record. */
  readonly isFull: boolean;
  /** Writes out what is buffered. */
  drain(): Promise<void>;
  /** Writes what is left, and closes its files. */
  close(): Promise<void>;
}

/**
 * Writes a SequenceFile. The same records always give the same bytes, except with Snappy.
 *
 * @example
 * ```ts
 * const { className } = writables.text;
 * const file = await hdfs.create('/data.seq');
 * const writer = new SequenceFileWriter(file, { keyClass: className, valueClass: className });
 * for (const [key, value] of serialisedRecords) {
 *   writer.append(key, value);
 *   if (writer.isFull) await writer.drain();
 * }
 * await writer.close();
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export class SequenceFileWriter implements RawRecordWriter {
  private readonly out = new ByteWriter();
  private drainedBytes = 0;
  private lastMarkEnd = 0;
  private readonly syncOffset: number;
  private sync: Uint8Array | undefined;
  private readonly keys = new Column();
  private readonly values = new Column();
  private blockRecords = 0;

  constructor(
    private readonly file: FileWriter,
    private readonly options: SequenceFileOptions,
  ) {
    writeHeader(options, this.out);
    this.syncOffset = this.out.length;
    this.out.writeBytes(new Uint8Array(SYNC_BYTES));
  }

  /** Where a reader must start to read the next record. */
  get position(): number {
    return this.drainedBytes + this.out.length;
  }

  /** {@inheritDoc RawRecordWriter.isFull} */
  get isFull(): boolean {
    return this.out.length >= FLUSH_BYTES;
  }

  /** {@inheritDoc RawRecordWriter.append} */
  append(key: Uint8Array, value: Uint8Array): void {
    if (key.length + value.length > MAX_RECORD_BYTES) {
      throw new HowdahError('BAD_RECORD', 'A record is over the limit of 100 MiB. Break it up.');
    }
    const { compression, blockBytes = 1_000_000 } = this.options;
    if (compression?.type !== 'BLOCK') {
      return this.writeRecord(key, compression?.codec.compressBlock(value) ?? value);
    }
    this.keys.add(key);
    this.values.add(value);
    this.blockRecords++;
    if (this.keys.sizeBytes + this.values.sizeBytes >= blockBytes) this.writeBlock();
  }

  /** {@inheritDoc RawRecordWriter.drain} */
  async drain(): Promise<void> {
    this.chooseSync();
    await this.file.write(this.out.written());
    this.drainedBytes += this.out.length;
    this.out.length = 0;
  }

  /** {@inheritDoc RawRecordWriter.close} */
  async close(): Promise<void> {
    if (this.blockRecords > 0) this.writeBlock();
    await this.drain();
    await this.file.close();
  }

  private writeRecord(key: Uint8Array, value: Uint8Array): void {
    const { out } = this;
    if (this.position >= this.lastMarkEnd + SYNC_INTERVAL_BYTES) this.writeMark();
    out.writeInt32(key.length + value.length);
    out.writeInt32(key.length);
    out.writeBytes(key);
    out.writeBytes(value);
  }

  private writeBlock(): void {
    const { out, keys, values } = this;
    const { codec } = required(this.options.compression, 'the compression of a block');
    this.writeMark(keys.bytes.written(), values.bytes.written());
    writeVInt(this.blockRecords, out);
    for (const buffer of [keys.lengths, keys.bytes, values.lengths, values.bytes]) {
      const compressed = codec.compressBlock(buffer.written());
      writeVInt(compressed.length, out);
      out.writeBytes(compressed);
      buffer.length = 0;
    }
    this.blockRecords = 0;
  }

  private writeMark(...unwritten: Uint8Array[]): void {
    const sync = this.chooseSync(unwritten);
    this.out.writeInt32(SYNC_ESCAPE);
    this.out.writeBytes(sync);
    this.lastMarkEnd = this.position;
  }

  /**
   * Hadoop's sync bytes are random. These are a hash of all that came before they were first needed:
   * repeatable, yet unlike those of another SequenceFile that this one may hold as a value.
   */
  private chooseSync(unwritten: readonly Uint8Array[] = []): Uint8Array {
    if (!this.sync) {
      const hash = sha256.create();
      for (const bytes of [this.out.written(), ...unwritten]) hash.update(bytes);
      this.sync = hash.digest().subarray(0, SYNC_BYTES);
      this.out.bytes.set(this.sync, this.syncOffset);
    }
    return this.sync;
  }
}

/** The keys or the values of the block being filled. */
class Column {
  readonly lengths = new ByteWriter();
  readonly bytes = new ByteWriter();

  get sizeBytes(): number {
    return this.lengths.length + this.bytes.length;
  }

  add(item: Uint8Array): void {
    writeVInt(item.length, this.lengths);
    this.bytes.writeBytes(item);
  }
}
