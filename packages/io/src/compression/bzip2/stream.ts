/*
 * A bzip2 stream is a header, blocks that each carry a CRC, and a CRC of those CRCs. The decoder is
 * Howdah's own because Hadoop often writes randomised blocks, which bzip2 itself stopped writing long ago
 * and the JavaScript libraries refuse.
 */
import { ByteQueue } from '../../byte-queue.js';
import { truncated, readingCodec, type CompressionCodec, type Decompressor } from '../codec.js';
import { BitReader, check } from './bits.js';
import { readBlock } from './block.js';

/** The letters BZh. */
const STREAM_MAGIC = 0x425a68;
const BLOCK_MAGIC = 0x314159265359;
const END_MAGIC = 0x177245385090;
/** Decoding cannot pause inside a block, so it runs only when the largest possible block has arrived. */
const MAX_COMPRESSED_BLOCK_BYTES = 2_400_000;

/** bzip2, for reading. Several files joined into one are read in turn. */
export const bzip2: CompressionCodec = readingCodec(
  { name: 'bzip2', className: 'org.apache.hadoop.io.compress.BZip2Codec', extension: '.bz2' },
  () => new StreamReader(),
);

class StreamReader implements Decompressor {
  private readonly input = new ByteQueue();
  /** How many bits of the first byte of `input` have been read. */
  private usedBits = 0;
  /** The stream being read, unless one has just ended or none has begun. */
  private stream: { readonly blockBytes: number; crc: number } | undefined;
  private isWhole = false;

  *push(chunk: Uint8Array): Generator<Uint8Array, void> {
    this.input.push(chunk);
    while (this.input.length >= MAX_COMPRESSED_BLOCK_BYTES) yield* this.step();
  }

  *finish(): Generator<Uint8Array, void> {
    while (this.input.length > 0) yield* this.step();
    if (!this.isWhole) throw truncated();
  }

  /** Reads a header, a block or the end of a stream. */
  private *step(): Generator<Uint8Array, void> {
    const { input, stream } = this;
    const bits = new BitReader(
      input.peek(Math.min(input.length, MAX_COMPRESSED_BLOCK_BYTES)),
      this.usedBits,
    );
    const magic = bits.read(stream ? 48 : 24);
    if (!stream) {
      const level = bits.read(8) - '0'.charCodeAt(0);
      if (magic !== STREAM_MAGIC || level < 1 || level > 9) throw new Error('its header is wrong');
      this.stream = { blockBytes: level * 100_000, crc: 0 };
    } else if (magic === BLOCK_MAGIC) {
      const blockCrc = yield* readBlock(bits, stream.blockBytes);
      stream.crc = ((stream.crc << 1) | (stream.crc >>> 31)) ^ blockCrc;
    } else {
      check(magic === END_MAGIC);
      if ((bits.read(32) | 0) !== stream.crc) throw new Error('its checksum is wrong');
      bits.read(-bits.position & 7);
      this.stream = undefined;
    }
    this.isWhole = !this.stream;
    input.take(bits.position >>> 3);
    this.usedBits = bits.position & 7;
  }
}
