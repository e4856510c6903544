import type { StoredSegment } from '../ifile.js';
import type { RecordCursor, RecordOrder, SegmentCursor } from '../records.js';
import type {
  CollectorContext,
  GroupingContext,
  KeyGroups,
  MapOutputCollector,
  Sorter,
} from '../sorter.js';
import { Arena } from './arena.js';
import { FastKeyGroups } from './key-groups.js';
import { LoserTree } from './loser-tree.js';
import { MapOutputBuffer } from './map-output-buffer.js';
import { RunReader } from './run-reader.js';
import { SortBuffer } from './sort-buffer.js';

/**
 * The default sorter. Read `../plain/` first: this does the same work, and a property test holds it
 * to the same bytes. It is faster in these ways:
 *
 * - Equal records are stored, compared and decoded once, with a count (`short-pairs.ts`,
 *   `sort-buffer.ts`, `run-reader.ts`, `key-groups.ts`).
 * - The map continues while a spill is written (`map-output-buffer.ts`).
 * - A spill is sorted by radix, and not by comparisons (`radixSort` of `@howdah/io`).
 * - A large spill leaves the values unsorted for a combiner (`sorted-partitions.ts`).
 * - A merge is a loser tree (`loser-tree.ts`), which takes fewer comparisons than a heap.
 */
export class FastSorter implements Sorter {
  /** The last map's buffer. The next map reuses it, so that two are never in memory at once. */
  private spare?: SortBuffer;

  collector(context: CollectorContext): MapOutputCollector {
    const { bufferBytes } = context;
    const buffer =
      this.spare?.sizeBytes === bufferBytes ? this.spare : new SortBuffer(new Arena(bufferBytes));
    this.releaseBuffer();
    return new MapOutputBuffer(context, buffer, () => (this.spare = buffer));
  }

  read(segment: StoredSegment): SegmentCursor {
    return new RunReader(segment);
  }

  merge(segments: readonly SegmentCursor[], order: RecordOrder): SegmentCursor {
    return new LoserTree(segments, order);
  }

  group(records: RecordCursor, context: GroupingContext): KeyGroups {
    return new FastKeyGroups(records, context);
  }

  /** Frees the buffer that was kept for the next map. */
  releaseBuffer(): void {
    this.spare = undefined;
  }
}
