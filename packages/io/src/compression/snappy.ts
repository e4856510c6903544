/*
 * Snappy in Hadoop's framing, which has no checksum. A frame is the int32 length of its content,
 * and then pieces until that is reached. A piece is an int32 length and that much raw Snappy.
 */
import { snappyUncompressor } from 'hysnappy';
import { ByteQueue } from '../byte-queue.js';
import { readInt32 } from '../bytes.js';
import { cutShort, readingCodec, type CompressionCodec, type Decompressor } from './codec.js';

/** Hadoop's pieces hold 256 KiB unless it is told otherwise. */
const MAX_PIECE_BYTES = 64 * 1024 * 1024;
/** At best, three bytes of Snappy stand for 64. */
const MAX_RATIO = 22;

/** Hadoop's `SnappyCodec`, for reading. */
export const snappy: CompressionCodec = readingCodec(
  { name: 'snappy', className: 'org.apache.hadoop.io.compress.SnappyCodec', extension: '.snappy' },
  () => new FrameReader(),
);

let uncompress: ReturnType<typeof snappyUncompressor> | undefined;

class FrameReader implements Decompressor {
  private readonly input = new ByteQueue();
  private frameLeftBytes = 0;

  *push(chunk: Uint8Array): Generator<Uint8Array, void> {
    const { input } = this;
    input.push(chunk);
    while (input.length >= 4) {
      const length = readInt32(input.peek(4), 0);
      if (length < 0 || (this.frameLeftBytes > 0 && length > MAX_PIECE_BYTES)) throw badLength();
      if (this.frameLeftBytes === 0) {
        input.take(4);
        this.frameLeftBytes = length;
      } else if (input.length >= 4 + length) {
        yield this.unpack(input.take(4 + length).subarray(4));
      } else {
        return;
      }
    }
  }

  finish(): Uint8Array[] {
    if (this.input.length > 0 || this.frameLeftBytes > 0) throw cutShort();
    return [];
  }

  private unpack(piece: Uint8Array): Uint8Array {
    const sizeBytes = declaredSize(piece);
    if (sizeBytes > Math.min(this.frameLeftBytes, MAX_PIECE_BYTES, MAX_RATIO * piece.length)) {
      throw badLength();
    }
    this.frameLeftBytes -= sizeBytes;
    return (uncompress ??= snappyUncompressor())(piece, sizeBytes);
  }
}

/** Raw Snappy opens with the size of its content, seven bits to a byte and the low bits first. */
function declaredSize(piece: Uint8Array): number {
  let sizeBytes = 0;
  for (const [i, byte] of piece.subarray(0, 5).entries()) {
    sizeBytes += (byte & 0x7f) * 128 ** i;
    if (byte < 0x80) return sizeBytes;
  }
  throw badLength();
}

function badLength(): Error {
  return new Error("a length in it does not fit Hadoop's framing");
}
