import { concatBytes } from './bytes.js';

/** Chunks go in at the back, and runs of any length come out at the front. */
export class ByteQueue {
  /** How many bytes are waiting. */
  length = 0;
  private front: Uint8Array = new Uint8Array(0);
  private at = 0;
  private rest: Uint8Array[] = [];

  /** Adds a chunk, which the caller must not modify afterwards. */
  push(chunk: Uint8Array): void {
    this.rest.push(chunk);
    this.length += chunk.length;
  }

  /** The first `count` bytes, which must be there. Chunks are joined only if a run spans them. */
  peek(count: number): Uint8Array {
    if (this.at + count > this.front.length) {
      const parts = [this.front.subarray(this.at), ...this.rest].filter(({ length }) => length > 0);
      this.front = parts.length === 1 ? parts[0]! : concatBytes(parts);
      this.at = 0;
      this.rest = [];
    }
    return new Uint8Array(this.front.buffer, this.front.byteOffset + this.at, count);
  }

  /** As {@link peek}, and removes them. */
  take(count: number): Uint8Array {
    const bytes = this.peek(count);
    this.at += count;
    this.length -= count;
    return bytes;
  }
}
