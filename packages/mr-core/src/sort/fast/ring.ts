/**
 * Allocates the bytes of a circular buffer, and frees them oldest first. A position counts all
 * the bytes ever allocated; an offset is a place in the buffer.
 */
export class Ring {
  private head = 0;
  private tail = 0;
  private tailOffset = 0;

  constructor(readonly capacityBytes: number) {}

  /** The position after all that has been allocated. */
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

  /** Frees all that was allocated before `position`. */
  release(position: number): void {
    this.head = position;
    // An empty ring starts again at 0, so that its whole capacity is available in one piece.
    if (this.head === this.tail) this.tailOffset = 0;
  }
}
