import { required } from '@howdah/contracts';
import { compareRecords, RecordCursor, type RecordOrder, type SegmentCursor } from '../records.js';

/**
 * Merges sorted segments through a priority queue, as Hadoop's `MergeQueue` does. The smallest
 * record of all is the current record of one of the segments, so only those need to be in memory.
 */
export class MergeQueue extends RecordCursor implements SegmentCursor {
  /** The segments that have a record, in the order of those records. */
  private readonly queue: SegmentCursor[] = [];
  /** The segments that must move to their next record. At first that is all of them. */
  private toAdvance: readonly SegmentCursor[];

  constructor(
    private readonly segments: readonly SegmentCursor[],
    private readonly order: RecordOrder,
  ) {
    super();
    this.toAdvance = segments;
  }

  next(): boolean {
    for (const segment of this.toAdvance) if (segment.next()) this.insert(segment);
    const smallest = this.queue.shift();
    // It must not advance yet: the caller is about to read its record.
    this.toAdvance = smallest ? [smallest] : [];
    if (smallest) this.setRecord(smallest);
    return smallest !== undefined;
  }

  remainingBytes(): number {
    return this.segments.reduce((sum, segment) => sum + segment.remainingBytes(), 0);
  }

  /** Finds the segment's place in the queue by binary search. */
  private insert(segment: SegmentCursor): void {
    let low = 0;
    let high = this.queue.length;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      const other = required(this.queue[middle], 'a segment of the merge queue');
      if (compareRecords(this.order, segment, other) < 0) high = middle;
      else low = middle + 1;
    }
    this.queue.splice(low, 0, segment);
  }
}
