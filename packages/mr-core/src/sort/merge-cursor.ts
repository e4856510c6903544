import { RecordCursor, type RecordOrder, type SegmentCursor } from './cursor.js';

/** Several segments as one. A binary heap keeps the one with the least record on top. */
export class MergeCursor extends RecordCursor {
  private heap?: SegmentCursor[];

  constructor(
    private readonly sources: readonly SegmentCursor[],
    private readonly order: RecordOrder,
  ) {
    super();
  }

  next(): boolean {
    if (this.heap) this.advance(this.heap);
    // A sorted array is a heap.
    else
      this.heap = this.sources.filter((source) => source.next()).sort((a, b) => this.compare(a, b));
    if (this.heap.length === 0) return false;
    const least = this.heap[0]!;
    this.bytes = least.bytes;
    this.keyStart = least.keyStart;
    this.keyEnd = least.keyEnd;
    this.valueEnd = least.valueEnd;
    return true;
  }

  /** How much of the segments is still to come. */
  leftBytes(): number {
    return this.sources.reduce((sum, source) => sum + source.leftBytes(), 0);
  }

  /** Moves the top segment on, and lets it sink to its new place. */
  private advance(heap: SegmentCursor[]): void {
    if (heap.length === 0) return;
    const sinking = heap[0]!.next() ? heap[0]! : heap.pop()!;
    if (heap.length === 0) return;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && this.compare(heap[child + 1]!, heap[child]!) < 0) child++;
      if (this.compare(sinking, heap[child]!) <= 0) break;
      heap[at] = heap[child]!;
      at = child;
    }
    heap[at] = sinking;
  }

  private compare(a: SegmentCursor, b: SegmentCursor): number {
    const { key, exactKey, value } = this.order;
    return (
      key.compare(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd) ||
      exactKey?.compare(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd) ||
      value.compare(a.bytes, a.keyEnd, a.valueEnd, b.bytes, b.keyEnd, b.valueEnd)
    );
  }
}
