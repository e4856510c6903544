/*
 * On the wire, a frame is its length as four big-endian bytes, and then its bytes. TCP cuts that
 * stream into chunks wherever it likes:
 *
 *   frames   |len|bytes|len|bytes..........|len|bytes|
 *   chunks   |...............|.........|.............|
 */
const HEADER_BYTES = 4;

/** What goes on the wire before `frame`. */
export function headerOf(frame: Uint8Array): Uint8Array {
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  header.writeUInt32BE(frame.length);
  return header;
}

/** Turns chunks back into frames. */
export class FrameDecoder {
  private readonly chunks: Uint8Array[] = [];
  /** The length of the next frame, once its header is in. */
  private frameBytes?: number;
  /** A header or a frame that spans chunks, and how much of it has been copied. */
  private partial?: { readonly bytes: Uint8Array; filled: number };

  /** How many chunks wait to be decoded. */
  get backlog(): number {
    return this.chunks.length;
  }

  /** Adds the next chunk. It is not copied. */
  push(chunk: Uint8Array): void {
    this.chunks.push(plainView(chunk));
  }

  /** The next frame. A length past `maxBytes` is refused before any room is made for it. */
  next(maxBytes: number): Uint8Array | 'incomplete' | 'too large' {
    if (this.frameBytes === undefined) {
      const header = this.take(HEADER_BYTES);
      if (!header) return 'incomplete';
      this.frameBytes = header.reduce((length, byte) => length * 256 + byte, 0);
    }
    if (this.frameBytes > maxBytes) return 'too large';
    const frame = this.take(this.frameBytes);
    if (!frame) return 'incomplete';
    this.frameBytes = undefined;
    return frame;
  }

  /** The next `length` bytes, once all have come: a view if one chunk holds them, else one copy. */
  private take(length: number): Uint8Array | undefined {
    if (length === 0) return new Uint8Array(0);
    const first = this.chunks[0];
    if (!first) return undefined;
    if (!this.partial && first.length >= length) return this.cut(length);

    const partial = (this.partial ??= { bytes: plainView(Buffer.allocUnsafe(length)), filled: 0 });
    while (partial.filled < length) {
      const piece = this.cut(length - partial.filled);
      if (!piece) return undefined;
      partial.bytes.set(piece, partial.filled);
      partial.filled += piece.length;
    }
    this.partial = undefined;
    return partial.bytes;
  }

  /** Removes at most `length` bytes from the first chunk, if there is one. */
  private cut(length: number): Uint8Array | undefined {
    const chunk = this.chunks[0];
    if (!chunk || chunk.length <= length) return this.chunks.shift();
    this.chunks[0] = chunk.subarray(length);
    return chunk.subarray(0, length);
  }
}

/** The same memory, but not as a `Buffer`, whose `slice` would surprise a caller by not copying. */
function plainView(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}
