/* What the plain sorter (`plain/`) and the fast one (`fast/`) both provide. */
import type { ByteWriter, RawComparator } from '@howdah/io';
import type { RecordWriter } from '@howdah/job-api';
import type { Counter } from '../counters.js';
import type { PairCodecs } from '../job/job.js';
import type { StoredSegment } from './ifile.js';
import type { Partitioner, RecordCursor, RecordOrder, SegmentCursor } from './records.js';

/**
 * The steps of the data path that compare records. A job chooses its sorter with
 * `howdah.map.sorter`, and gets the same output from either.
 *
 * ```text
 * map -> collector -> spills -> merge -> (shuffle) -> merge -> key groups -> reduce
 * ```
 */
export interface Sorter {
  /** Starts the sort of one map's output. */
  collector(context: CollectorContext): MapOutputCollector;
  /** Opens a segment that is not compressed. */
  read(segment: StoredSegment): SegmentCursor;
  /** Merges sorted segments into one sorted sequence, which is read as it is needed. */
  merge(segments: readonly SegmentCursor[], order: RecordOrder): SegmentCursor;
  /** Groups sorted records by key. */
  group(records: RecordCursor, context: GroupingContext): KeyGroups;
}

/**
 * Takes the pairs of a map whose job has reducers, as Hadoop's interface of this name does. It holds
 * them in a buffer of bounded size, and spills that to disk, sorted, whenever it is nearly full.
 * `close()` leaves one file, with a sorted segment for each reducer.
 */
export type MapOutputCollector = RecordWriter;

/** Hadoop's default, which leaves the map room to continue during a spill. */
export const USUAL_SPILL_FRACTION = 0.8;

/** What a {@link MapOutputCollector} works with. */
export interface CollectorContext {
  readonly codecs: PairCodecs;
  readonly order: RecordOrder;
  readonly partitioner: Partitioner;
  /** The number of reducers, at least 1. */
  readonly partitionCount: number;
  /** The size of the map's split. */
  readonly inputBytes: number;
  /** `io.sort.mb` in bytes, a multiple of 4. */
  readonly bufferBytes: number;
  /** How full the buffer is when a spill starts, from 0 to 1, if the job says. */
  readonly spillFraction?: number;
  /** `MAP_OUTPUT_BYTES`: the size of the serialised keys and values. */
  readonly outputBytes: Counter;
  readonly spills: SpillWriter;
  /** Whether its spills pass through a combiner. */
  readonly hasCombiner: boolean;
}

/** Writes a collector's spills, one at a time. */
export interface SpillWriter {
  /** How many spills have been written. */
  readonly count: number;
  /**
   * Writes a spill file, through the job's combiner if it has one.
   * @param partitions - The sorted records of each reducer, from reducer 0 on.
   */
  write(partitions: Iterable<RecordCursor>): Promise<void>;
  /** As {@link write}, for a very long record. A combiner would copy it several times, so none runs. */
  writeUncombined(partitions: Iterable<RecordCursor>): Promise<void>;
  /** Merges the spills, of which there must be at least one, into the map's output. */
  finish(): Promise<void>;
}

/** What {@link KeyGroups} work with. */
export interface GroupingContext {
  readonly codecs: PairCodecs;
  /** Neighbouring keys that are equal in this order are one group. */
  readonly grouping: RawComparator;
  /** Called as values pass, so that a long group does not make the attempt time out. */
  readonly progress: { tick(): void };
}

/** Sorted records, seen as one key after another, each with its values. */
export interface KeyGroups {
  /** How many keys there have been, the current one included. */
  readonly keyCount: number;
  /** How many values have passed, whether or not they were read. */
  readonly valueCount: number;
  /** The current key, serialised. */
  readonly keyBytes: ByteWriter;
  /** Whether the current key has a value left. */
  readonly hasValue: boolean;
  /** Skips the unread values of the current key, and tells whether another key follows. */
  hasNextKey(): boolean;
  /** Moves to the next key, or to the first, and tells whether there is one. */
  nextKey(): boolean;
  /** Decodes the current key. */
  key(): unknown;
  /** The current key's values, for one loop. */
  values(): Iterable<unknown>;
  /** Decodes the next value and moves past it. `hasValue` must be true. */
  nextValue(): unknown;
}
