import { hasCode, messageOf } from '@howdah/contracts';
import { compareBytes, readInt32 } from '../bytes.js';
import { readVInt, vintSize } from '../vint.js';
import { ByteSource, damagedAt, MAX_PIECE_BYTES, type BytesFrom } from './byte-source.js';
import {
  MARK_BYTES,
  readHeader,
  SYNC_BYTES,
  SYNC_ESCAPE,
  type SequenceFileHeader,
} from './header.js';

const LENGTHS_BYTES = 8;
const BATCH_RECORDS = 4096;
const BATCH_BYTES = 1024 * 1024;
/** A lookup in a MapFile needs about this many records, and should not pay for more. */
const LOOKUP_RECORDS = 128;

/** A key and a value, serialised and not compressed. Their bytes must not be modified. */
export interface RawRecord {
  /** Where it starts in the file, or where its block does. */
  readonly offset: number;
  readonly key: Uint8Array;
  readonly value: Uint8Array;
}

/**
 * Reads a SequenceFile in any layout, a batch of records at a time. Damage is `CORRUPT_DATA`.
 *
 * ```text
 * | header | record | record | mark | record | record | mark | record |
 * ```
 *
 * @example
 * ```ts
 * const reader = await SequenceFileReader.open((offset) => hdfs.read('/data.seq', { offset }));
 * for await (const batch of reader.readFrom())
 *   for (const { key } of batch) console.log(writables.text.read(key, 0, key.length));
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export class SequenceFileReader {
  private constructor(
    private readonly bytesFrom: BytesFrom,
    readonly header: SequenceFileHeader,
    private readonly sync: Uint8Array,
    /** Where its header ends. */
    readonly firstOffset: number,
  ) {}

  /** Reads a file's header. It leaves nothing open. */
  static async open(bytesFrom: BytesFrom): Promise<SequenceFileReader> {
    const source = new ByteSource(bytesFrom, 0);
    try {
      const header = await readHeader(source);
      const sync = (await source.read(SYNC_BYTES)).slice();
      return new SequenceFileReader(bytesFrom, header, sync, source.position);
    } finally {
      await source.close();
    }
  }

  /**
   * The records of one split: those that follow a mark which starts in `[start, end)`. The header
   * counts as a mark at 0. So the splits of a file give each record once, wherever they are cut.
   */
  async *readSplit(start: number, end: number): AsyncGenerator<RawRecord[], void> {
    const source = new ByteSource(this.bytesFrom, Math.max(start, this.firstOffset));
    try {
      if (start === 0 || (await this.findMark(source, end)))
        yield* this.records(source, end, BATCH_RECORDS);
    } finally {
      await source.close();
    }
  }

  /** The records from `offset` on, where a record or a block must start. By default, all. */
  async *readFrom(offset: number = this.firstOffset): AsyncGenerator<RawRecord[], void> {
    const source = new ByteSource(this.bytesFrom, offset);
    try {
      yield* this.records(source, Infinity, LOOKUP_RECORDS);
    } finally {
      await source.close();
    }
  }

  /** Moves to the first mark that starts before `end`, and tells whether there is one. */
  private async findMark(source: ByteSource, end: number): Promise<boolean> {
    while (source.position < end && (await source.fill(MARK_BYTES))) {
      const bytes = source.peek(source.available);
      let at = 0;
      while (at + MARK_BYTES <= bytes.length && !this.isMark(bytes, at)) at++;
      source.take(at);
      if (at + MARK_BYTES <= bytes.length) return source.position < end;
    }
    return false;
  }

  private isMark(bytes: Uint8Array, at: number): boolean {
    if (readInt32(bytes, at) !== SYNC_ESCAPE) return false;
    return compareBytes(bytes, at + 4, at + MARK_BYTES, this.sync, 0, SYNC_BYTES) === 0;
  }

  private async *records(
    source: ByteSource,
    end: number,
    batchRecords: number,
  ): AsyncGenerator<RawRecord[], void> {
    const isBlock = this.header.compression?.type === 'BLOCK';
    while (await source.fill(1)) {
      const offset = source.position;
      await source.require(LENGTHS_BYTES);
      if (isBlock || readInt32(source.peek(4), 0) === SYNC_ESCAPE) {
        const mark = await source.read(MARK_BYTES);
        if (!this.isMark(mark, 0)) throw damagedAt(offset, 'a sync mark is wrong');
        if (offset >= end) return;
        if (isBlock) yield* await this.readBlock(source, offset);
      } else {
        await source.require(recordSize(source.peek(LENGTHS_BYTES), 0, offset));
        yield this.takeRecords(source, end, batchRecords);
      }
    }
  }

  /** The records that can be read without waiting, up to any damage or a mark that is not before `splitEnd`. */
  private takeRecords(source: ByteSource, splitEnd: number, most: number): RawRecord[] {
    const batch: RawRecord[] = [];
    const bytes = source.peek(source.available);
    let at = 0;
    let batchBytes = 0;
    try {
      while (
        batch.length < most &&
        batchBytes < BATCH_BYTES &&
        at + LENGTHS_BYTES <= bytes.length
      ) {
        const offset = source.position + at;
        if (readInt32(bytes, at) === SYNC_ESCAPE) {
          if (offset >= splitEnd || at + MARK_BYTES > bytes.length || !this.isMark(bytes, at))
            break;
          at += MARK_BYTES;
          continue;
        }
        const end = at + recordSize(bytes, at, offset);
        if (end > bytes.length) break;
        const keyEnd = at + LENGTHS_BYTES + readInt32(bytes, at + 4);
        const value = this.decompress(bytes.subarray(keyEnd, end), offset);
        batch.push({ offset, key: bytes.subarray(at + LENGTHS_BYTES, keyEnd), value });
        batchBytes += keyEnd - at + value.length;
        at = end;
      }
    } catch (error) {
      // The good records go first. The next batch starts at the damage, and throws again.
      if (batch.length === 0) throw error;
    }
    source.take(at);
    return batch;
  }

  private async readBlock(source: ByteSource, offset: number): Promise<Iterable<RawRecord[]>> {
    const readBuffer = async (): Promise<Uint8Array> =>
      this.decompress(await source.read(await source.readCount(MAX_PIECE_BYTES)), offset);
    const count = await source.readCount(MAX_PIECE_BYTES);
    const keys = new Column(await readBuffer(), await readBuffer(), offset);
    const values = new Column(await readBuffer(), await readBuffer(), offset);
    return recordsOfBlock(count, keys, values, offset);
  }

  private decompress(bytes: Uint8Array, offset: number): Uint8Array {
    const codec = this.header.compression?.codec;
    // Some of Hadoop's codecs write nothing at all for nothing.
    if (!codec || bytes.length === 0) return bytes;
    try {
      return codec.decompressBlock(bytes, MAX_PIECE_BYTES);
    } catch (error) {
      if (!hasCode(error, 'CORRUPT_DATA')) throw error;
      throw damagedAt(offset, messageOf(error).replace(/^It(.*)\.$/, 'the compressed part$1'));
    }
  }
}

/** The size of the record at `bytes[at]`, with its two lengths. `offset` is its place in the file. */
function recordSize(bytes: Uint8Array, at: number, offset: number): number {
  const pairBytes = readInt32(bytes, at);
  const keyBytes = readInt32(bytes, at + 4);
  if (keyBytes < 0 || keyBytes > pairBytes || pairBytes > MAX_PIECE_BYTES) {
    const claim = `a record claims ${pairBytes} bytes, ${keyBytes} of them its key`;
    throw damagedAt(offset, `${claim} (the limit is 128 MiB)`);
  }
  return LENGTHS_BYTES + pairBytes;
}

function* recordsOfBlock(
  count: number,
  keys: Column,
  values: Column,
  offset: number,
): Generator<RawRecord[], void> {
  for (let left = count; left > 0; left -= BATCH_RECORDS) {
    const length = Math.min(left, BATCH_RECORDS);
    yield Array.from({ length }, () => ({ offset, key: keys.next(), value: values.next() }));
  }
  keys.end();
  values.end();
}

/** A block's keys or its values: their lengths in one buffer, and their bytes in another. */
class Column {
  private lengthsAt = 0;
  private at = 0;

  constructor(
    private readonly lengths: Uint8Array,
    private readonly bytes: Uint8Array,
    private readonly offset: number,
  ) {}

  next(): Uint8Array {
    const length = readVInt(this.lengths, this.lengthsAt);
    this.lengthsAt += vintSize(this.lengths, this.lengthsAt);
    const isInside = this.lengthsAt <= this.lengths.length && this.at + length <= this.bytes.length;
    if (length < 0 || !isInside) throw this.mismatch();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  end(): void {
    if (this.lengthsAt < this.lengths.length || this.at < this.bytes.length) throw this.mismatch();
  }

  private mismatch(): Error {
    return damagedAt(this.offset, "a block's lengths do not match its content");
  }
}
