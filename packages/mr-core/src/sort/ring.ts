/**
 * Hands out the bytes of a circular buffer, and takes them back oldest first. A position counts all
 * the bytes ever handed out; an offset is a place in the buffer.
 */
export class Ring {
  private head = 0;
  private tail = 0;
  private tailOffset = 0;

  constructor(readonly capacityBytes: number) {}

  /** The position after all that has been handed out. */
  get position(): number {
    return this.tail;
  }

  /** The offset of `sizeBytes` free bytes in one piece, or -1 if there is no room. */
  allocate(sizeBytes: number): number {
    const roomToEnd = this.capacityBytes - this.tailOffset;
    const skipped = sizeBytes > roomToEnd ? roomToEnd : 0;
    if (this.tail + skipped + sizeBytes - this.head > this.capacityBytes) return -1;
    const offset = sizeBytes > roomToEnd ? 0 : this.tailOffset;
    this.tail += skipped + sizeBytes;
    this.tailOffset = offset + sizeBytes;
    return offset;
  }

  /** Frees all that was handed out before `position`. */
  release(position: number): void {
    this.head = position;
    // An empty ring starts over, so that a piece as large as the whole can be had.
    if (this.head === this.tail) this.tailOffset = 0;
  }
}
