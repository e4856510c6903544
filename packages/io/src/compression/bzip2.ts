/* A bzip2 stream is a header, blocks that each carry a CRC, and a CRC of those CRCs. */
// @ts-expect-error -- The library's portable core comes without types.
import untypedCore from 'unbzip2-stream/lib/bzip2.js';
import { ByteQueue } from '../byte-queue.js';
import { ByteWriter } from '../byte-writer.js';
import {
  cutShort,
  OUTPUT_BYTES,
  readingCodec,
  type CompressionCodec,
  type Decompressor,
} from './codec.js';

/** Gives the next `count` bits. With `null`, it moves on to a whole byte. */
type Bits = (count: number | null) => number;

const core = untypedCore as {
  /** Reads a stream's header, and returns its block size in units of 100,000 bytes. */
  header(bits: Bits): number;
  /** Reads a block, and returns the stream's CRC so far, or `null` at the stream's end. */
  decompress(
    bits: Bits,
    emit: (byte: number) => void,
    work: Int32Array,
    workLength: number,
    streamCrc: number,
  ): number | null;
};

/** The library cannot pause inside a block, so it is run only with the largest possible at hand. */
const MAX_PACKED_BLOCK_BYTES = 2_400_000;
const LEVEL_BYTES = 100_000;

/** bzip2, for reading. Several files joined into one are read in turn. */
export const bzip2: CompressionCodec = readingCodec(
  { name: 'bzip2', className: 'org.apache.hadoop.io.compress.BZip2Codec', extension: '.bz2' },
  () => new BlockReader(),
);

/** Only used during one call, so all readers can share it. */
let work: Int32Array | undefined;

class BlockReader implements Decompressor {
  private readonly input = new ByteQueue();
  /** How many bits of the first byte of `input` have been read. */
  private usedBits = 0;
  /** The block size of the stream being read; 0 between streams. */
  private blockBytes = 0;
  private streamCrc = 0;
  private hasEndedStream = false;

  *push(chunk: Uint8Array): Generator<Uint8Array, void> {
    this.input.push(chunk);
    while (this.input.length >= MAX_PACKED_BLOCK_BYTES) yield* this.step();
  }

  *finish(): Generator<Uint8Array, void> {
    while (this.input.length > 0) yield* this.step();
    if (this.blockBytes > 0 || !this.hasEndedStream) throw cutShort();
  }

  private *step(): Generator<Uint8Array, void> {
    const bytes = this.input.peek(this.input.length);
    const out = new ByteWriter();
    let at = this.usedBits;
    const bits: Bits = (count) => {
      const end = count === null ? Math.ceil(at / 8) * 8 : at + count;
      if (end > 8 * bytes.length) throw ranOut;
      let value = 0;
      for (; at < end; at++) value = (value << 1) | ((bytes[Math.floor(at / 8)]! >> (~at & 7)) & 1);
      return value;
    };
    try {
      this.read(bits, out);
    } catch (cause) {
      throw cause === ranOut ? cutShort() : new Error('a block fails its checks', { cause });
    }
    this.input.take(Math.floor(at / 8));
    this.usedBits = at % 8;
    for (let start = 0; start < out.length; start += OUTPUT_BYTES) {
      yield out.written().subarray(start, start + OUTPUT_BYTES);
    }
  }

  private read(bits: Bits, out: ByteWriter): void {
    if (this.blockBytes === 0) {
      this.blockBytes = core.header(bits) * LEVEL_BYTES;
      this.streamCrc = 0;
      return;
    }
    work ??= new Int32Array(9 * LEVEL_BYTES);
    const emit = (byte: number): void => out.writeByte(byte);
    const crc = core.decompress(bits, emit, work, this.blockBytes, this.streamCrc);
    if (crc !== null) {
      this.streamCrc = crc;
    } else {
      this.blockBytes = 0;
      this.hasEndedStream = true;
    }
  }
}

const ranOut = Symbol('the input ran out');
