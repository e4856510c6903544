/*
 * Compressed map output is an IFile too. Each of its records has an empty key, and as its value a
 * compressed block of the real records.
 */
import { ByteWriter, readVInt, viewOf, vintSize, type WritableCompressionCodec } from '@howdah/io';
import type { ScratchWriter } from '../launcher/scratch.js';
import { RecordCursor, type SegmentCursor } from './cursor.js';
import { IFileWriter, writeRecord, type Extent } from './ifile.js';

/** Small, since a merge holds one unpacked block of each of its segments. */
const BLOCK_BYTES = 32 * 1024;

/** Writes compressed segments. */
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
    const packed = this.codec.compressBlock(this.block.written());
    writeRecord(this.buffer, viewOf(packed), 0, 0, packed.length);
    this.block.length = 0;
  }
}

/** Reads a compressed segment. */
export class CompressedReader extends RecordCursor implements SegmentCursor {
  constructor(
    private readonly blocks: SegmentCursor,
    private readonly codec: WritableCompressionCodec,
  ) {
    super();
  }

  next(): boolean {
    if (this.valueEnd === this.bytes.length && !this.nextBlock()) return false;
    const valueLengthAt = this.valueEnd + vintSize(this.bytes, this.valueEnd);
    this.keyStart = valueLengthAt + vintSize(this.bytes, valueLengthAt);
    this.keyEnd = this.keyStart + readVInt(this.bytes, this.valueEnd);
    this.valueEnd = this.keyEnd + readVInt(this.bytes, valueLengthAt);
    this.copies = 1;
    return true;
  }

  leftBytes(): number {
    return this.blocks.leftBytes();
  }

  private nextBlock(): boolean {
    const { blocks, codec } = this;
    if (blocks.copies === 0) {
      if (!blocks.next()) return false;
      this.lookAt(codec.decompressBlock(blocks.bytes.subarray(blocks.keyEnd, blocks.valueEnd)));
    }
    blocks.copies--;
    this.valueEnd = 0;
    return true;
  }
}
