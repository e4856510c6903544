import { ByteWriter } from './byte-writer.js';
import { concatBytes } from './bytes.js';
import { LARGE_BYTES, makeRoomFor } from './large-buffers.js';
import { MAX_LINE_BYTES } from './line-batch.js';

/** A reader may add up to a chunk past the limit before it stops. */
const SPARE_BYTES = 2 * 1024 * 1024;
const STEP_BYTES = LARGE_BYTES / 2;

/** The start of a line that spans several chunks. */
export class HeldLine {
  length = 0;
  private pieces: Uint8Array[] = [];
  /** Replaces the pieces of a long line. Joining them only at the end would need twice the memory. */
  private joined?: ByteWriter;

  /** Adds bytes, which the caller must not modify afterwards. */
  add(piece: Uint8Array): void {
    const steps = Math.floor(this.length / STEP_BYTES);
    this.length += piece.length;
    this.pieces.push(piece);
    if (this.length < STEP_BYTES) return;
    // The chunks that have been copied are garbage.
    if (Math.floor(this.length / STEP_BYTES) > steps) makeRoomFor(this.length);
    // The system gives memory only to the part that is written.
    this.joined ??= new ByteWriter(MAX_LINE_BYTES + SPARE_BYTES);
    for (const held of this.pieces.splice(0)) this.joined.writeBytes(held);
  }

  /** All its bytes. It is then empty. */
  take(): Uint8Array {
    const bytes = this.joined?.written() ?? concatBytes(this.pieces);
    this.clear();
    return bytes;
  }

  /** Drops its bytes. */
  clear(): void {
    this.length = 0;
    this.pieces = [];
    this.joined = undefined;
  }
}
