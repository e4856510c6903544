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
import { KernelBuffer } from './kernel/kernel-buffer.js';
import { KernelMerge } from './kernel/kernel-merge.js';
import { LoserTree } from './loser-tree.js';
import { MapOutputBuffer } from './map-output-buffer.js';
import { RunReader } from './run-reader.js';
import { SortBuffer, type RecordBuffer } from './sort-buffer.js';

/** The least split whose map gets a kernel. It is low, since a map may emit far more than it reads. */
export const KERNEL_SPLIT_BYTES = 64 * 1024;
/** A merge of fewer bytes is over before a kernel would repay its start. Each merge starts its own. */
export const KERNEL_MERGE_BYTES = 1024 * 1024;
/** The reduces of a job whose maps hold no more than this together leave room for a sort buffer. */
const SMALL_JOB_BYTES = 64 * 1024 * 1024;

/**
 * The default sorter. Read `../plain/` first: this does the same work, and a property test holds it
 * to the same bytes. It is faster in these ways:
 *
 * - Equal records are stored, compared and decoded once, with a count (`short-pairs.ts`,
 *   `sort-buffer.ts`, `run-reader.ts`, `key-groups.ts`).
 * - The map continues while a spill is written (`map-output-buffer.ts`).
 * - A spill is sorted by radix, and not by comparisons (`radix-sort.ts`).
 * - A job's `sort` is called less often, and its keys are decoded less often (`comparator-sort.ts`).
 * - A large spill leaves the values unsorted for a combiner (`sorted-partitions.ts`).
 * - A merge is a loser tree (`loser-tree.ts`), which takes fewer comparisons than a heap.
 * - For all but small splits and merges, those loops run as WebAssembly (`kernel/`).
 */
export class FastSorter implements Sorter {
  /** The last map's buffer. The next map reuses it, so that two are never in memory at once. */
  private spare?: RecordBuffer;

  collector(context: CollectorContext): MapOutputCollector {
    const buffer = this.bufferFor(context);
    this.releaseBuffer();
    return new MapOutputBuffer(context, buffer, () => (this.spare = buffer));
  }

  read(segment: StoredSegment): SegmentCursor {
    return new RunReader(segment);
  }

  merge(segments: readonly SegmentCursor[], order: RecordOrder): SegmentCursor {
    const sizeBytes = segments.reduce((sum, segment) => sum + segment.remainingBytes(), 0);
    const inKernel = sizeBytes >= KERNEL_MERGE_BYTES ? KernelMerge.of(segments, order) : undefined;
    return inKernel ?? new LoserTree(segments, order);
  }

  group(records: RecordCursor, context: GroupingContext): KeyGroups {
    return new FastKeyGroups(records, context);
  }

  /** Frees the buffer that was kept for the next map. */
  releaseBuffer(): void {
    this.spare = undefined;
  }

  /**
   * Frees that buffer, unless the job is small. The next job of a chain would start another kernel, and
   * that makes V8 drop much of its optimised code.
   */
  makeRoomForReduce(maps: number): void {
    const { spare } = this;
    const heldBytes =
      spare instanceof KernelBuffer ? spare.peakFullness * spare.sizeBytes : Infinity;
    if (heldBytes * Math.max(2, maps) > SMALL_JOB_BYTES) this.releaseBuffer();
  }

  private bufferFor({ bufferBytes, inputBytes }: CollectorContext): RecordBuffer {
    const spare = this.spare?.sizeBytes === bufferBytes ? this.spare : undefined;
    if (inputBytes >= KERNEL_SPLIT_BYTES) {
      const inKernel = spare instanceof KernelBuffer ? spare : KernelBuffer.of(bufferBytes);
      if (inKernel) return inKernel;
    }
    return spare instanceof SortBuffer ? spare : new SortBuffer(new Arena(bufferBytes));
  }
}
