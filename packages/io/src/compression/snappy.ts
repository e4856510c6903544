import { snappyCompressor, snappyUncompressor } from 'hysnappy';
import { readingCodec, type WritableCompressionCodec } from './codec.js';
import { HadoopFrameWriter, readHadoopFrames } from './hadoop-framing.js';
import { parsing, type Parsing, type Source } from './parser.js';
import { IDENTIFIER, loadCrc32c, readSnappyStream } from './snappy-stream.js';

/** At best, three bytes of Snappy stand for 64. */
const MAX_RATIO = 22;

/**
 * Hadoop's `SnappyCodec`. It reads Snappy's own framing too. The library keeps its hash table between
 * calls, so the same content may compress to different bytes, all of which decompress correctly.
 */
export const snappy: WritableCompressionCodec = {
  ...readingCodec(
    {
      name: 'snappy',
      className: 'org.apache.hadoop.io.compress.SnappyCodec',
      extension: '.snappy',
    },
    () => parsing(readEitherFraming),
    loadCrc32c,
  ),
  compressor: () => new HadoopFrameWriter(compressPiece),
  compressBlock(bytes) {
    const writer = new HadoopFrameWriter(compressPiece);
    return bytes.length > 0 ? writer.push(bytes) : writer.finish();
  },
};

let compress: ReturnType<typeof snappyCompressor> | undefined;
let uncompress: ReturnType<typeof snappyUncompressor> | undefined;

function* readEitherFraming(source: Source): Parsing {
  const isOwn = (yield* source.has(1)) && (yield* source.peek(1))[0] === IDENTIFIER;
  yield* (isOwn ? readSnappyStream : readHadoopFrames)(source, decompressPiece);
}

function compressPiece(content: Uint8Array): Uint8Array {
  return (compress ??= snappyCompressor())(content);
}

function decompressPiece(piece: Uint8Array, maxBytes: number): Uint8Array {
  const sizeBytes = declaredSize(piece);
  if (sizeBytes > Math.min(maxBytes, MAX_RATIO * piece.length)) {
    throw new Error('a length in it is wrong');
  }
  return (uncompress ??= snappyUncompressor())(piece, sizeBytes);
}

/** Raw Snappy starts with the size of its content, seven bits to a byte and the low bits first. */
function declaredSize(piece: Uint8Array): number {
  let sizeBytes = 0;
  for (const [i, byte] of piece.subarray(0, 5).entries()) {
    sizeBytes += (byte & 0x7f) * 128 ** i;
    if (byte < 0x80) return sizeBytes;
  }
  return Infinity;
}
