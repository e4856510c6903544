/*
 * Hadoop's framing of Snappy and LZ4, which has no checksum and no end mark. A frame is the int32
 * length of its content, and then pieces until that is reached. A piece is an int32 length and that
 * many compressed bytes.
 */
import { ByteWriter } from '../byte-writer.js';
import { readInt32 } from '../bytes.js';
import type { Compressor } from './codec.js';
import type { Parsing, Source } from './parser.js';

/** Hadoop's pieces hold 256 KiB unless it is told otherwise. */
const MAX_PIECE_BYTES = 64 * 1024 * 1024;
/** Hadoop reads a piece into a buffer of 256 KiB, and compression may make it a sixth larger. */
const WRITTEN_PIECE_BYTES = 128 * 1024;

/** Decompresses one piece. It throws if the piece is damaged, or holds more than `maxBytes`. */
export type DecompressPiece = (piece: Uint8Array, maxBytes: number) => Uint8Array;

/** Reads Hadoop's framing. */
export function* readHadoopFrames(source: Source, decompressPiece: DecompressPiece): Parsing {
  while (yield* source.has(1)) {
    for (let leftBytes = yield* readLength(source, Infinity); leftBytes > 0;) {
      const piece = yield* source.take(yield* readLength(source, MAX_PIECE_BYTES));
      const content = decompressPiece(piece, Math.min(leftBytes, MAX_PIECE_BYTES));
      leftBytes -= content.length;
      yield content;
    }
  }
}

function* readLength(source: Source, max: number): Parsing<number> {
  const length = readInt32(yield* source.take(4), 0);
  if (length < 0 || length > max) throw new Error("a length in it does not fit Hadoop's framing");
  return length;
}

/** Writes Hadoop's framing: a frame for each `push`. */
export class HadoopFrameWriter implements Compressor {
  private isEmpty = true;

  constructor(private readonly compressPiece: (content: Uint8Array) => Uint8Array) {}

  push(bytes: Uint8Array): Uint8Array {
    // Hadoop takes an empty frame for the end of the file.
    if (bytes.length === 0) return new Uint8Array(0);
    this.isEmpty = false;
    const frame = new ByteWriter();
    frame.writeInt32(bytes.length);
    for (let at = 0; at < bytes.length; at += WRITTEN_PIECE_BYTES) {
      const piece = this.compressPiece(bytes.subarray(at, at + WRITTEN_PIECE_BYTES));
      frame.writeInt32(piece.length);
      frame.writeBytes(piece);
    }
    return frame.written();
  }

  /** As Hadoop does, it writes one empty frame for no content at all. */
  finish(): Uint8Array {
    return new Uint8Array(this.isEmpty ? 4 : 0);
  }
}
