/*
 * Compressed map output is an IFile too. Each of its records has an empty key, and as its value a
 * compressed block of the real records.
 */
import { ByteWriter, readVInt, viewOf, vintSize, type WritableCompressionCodec } from '@howdah/io';
import type { ScratchWriter } from '../launcher/scratch.js';
import { RecordCursor, type SegmentCursor } from './records.js';
import { IFileReader, IFileWriter, writeRecord, type Extent, type StoredSegment } from './ifile.js';

/** Small, since a merge holds one decompressed block of each of its segments. */
const BLOCK_BYTES = 32 * 1024;

/** Writes segments whose records are compressed, 32 KiB at a time. */
export class CompressedWriter extends IFileWriter {
  private readonly block = new ByteWriter();

  constructor(
    file: ScratchWriter,
    private readonly codec: WritableCompressionCodec,
  ) {
    super(file);
  }

  override append(view: DataView, keyStart: number, keyEnd: number, valueEnd: number): void {
    writeRecord(this.block, view, keyStart, keyEnd, valueEnd);
    this.records++;
    if (this.block.length >= BLOCK_BYTES) this.endBlock();
  }

  override endSegment(): Extent {
    if (this.block.length > 0) this.endBlock();
    return super.endSegment();
  }

  private endBlock(): void {
    const compressed = this.codec.compressBlock(this.block.written());
    writeRecord(this.buffer, viewOf(compressed), 0, 0, compressed.length);
    this.block.length = 0;
  }
}

/** Reads a segment that a {@link CompressedWriter} wrote. */
export class CompressedReader extends RecordCursor implements SegmentCursor {
  private readonly blocks: IFileReader;

  constructor(
    segment: StoredSegment,
    private readonly codec: WritableCompressionCodec,
  ) {
    super();
    this.blocks = new IFileReader(segment);
  }

  next(): boolean {
    if (this.valueEnd === this.bytes.length && !this.nextBlock()) return false;
    const valueLengthAt = this.valueEnd + vintSize(this.bytes, this.valueEnd);
    this.keyStart = valueLengthAt + vintSize(this.bytes, valueLengthAt);
    this.keyEnd = this.keyStart + readVInt(this.bytes, this.valueEnd);
    this.valueEnd = this.keyEnd + readVInt(this.bytes, valueLengthAt);
    return true;
  }

  remainingBytes(): number {
    return this.blocks.remainingBytes();
  }

  private nextBlock(): boolean {
    const { blocks, codec } = this;
    if (!blocks.next()) return false;
    this.setBuffer(codec.decompressBlock(blocks.bytes.subarray(blocks.keyEnd, blocks.valueEnd)));
    this.valueEnd = 0;
    return true;
  }
}
