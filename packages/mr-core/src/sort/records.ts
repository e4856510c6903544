/* Serialised records, and their order. From `map` to `reduce`, no key or value is decoded. */
import { compareBytes, viewOf, type RawComparator } from '@howdah/io';

/** A key at `bytes[keyStart..keyEnd)`, followed by its value at `bytes[keyEnd..valueEnd)`. */
export interface SerialisedRecord {
  readonly bytes: Uint8Array;
  /** The same memory as `bytes`. */
  readonly view: DataView;
  readonly keyStart: number;
  readonly keyEnd: number;
  readonly valueEnd: number;
}

/**
 * Steps through sorted records: Hadoop's `RawKeyValueIterator`. Its fields describe the current
 * record, whose bytes are valid until `next()`. A record of `LARGE_BYTES` or more stays valid.
 */
export abstract class RecordCursor implements SerialisedRecord {
  bytes: Uint8Array = new Uint8Array(0);
  view: DataView = viewOf(this.bytes);
  keyStart = 0;
  keyEnd = 0;
  valueEnd = 0;
  /** How many equal records the current one stands for. It is above 1 only in the fast sorter. */
  copies = 1;
  /** Whether the record before it has the very same key, if that is known. Only the fast sorter ever knows. */
  repeatsKey?: boolean = undefined;

  /** Moves to the next record, or to the first, and tells whether there is one. */
  abstract next(): boolean;

  /** Moves past some of the next records, and adds them to `writer` in one step. Only the fast sorter can. */
  copyRunTo?(writer: { appendEncoded(bytes: Uint8Array, records: number): void }): void;

  /** Changes the buffer that holds the records. */
  protected setBuffer(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }

  /** Makes `record` the current one, without copying its bytes. */
  protected setRecord(record: SerialisedRecord): void {
    this.bytes = record.bytes;
    this.view = record.view;
    this.keyStart = record.keyStart;
    this.keyEnd = record.keyEnd;
    this.valueEnd = record.valueEnd;
  }
}

/** A cursor over one stored segment, or over a merge of several. */
export interface SegmentCursor extends RecordCursor {
  /** How many stored bytes have not been read yet. A reduce reports its progress from this. */
  remainingBytes(): number;
}

/** Returns the number of the reducer that gets the key at `bytes[start..end)`. */
export type Partitioner = (bytes: Uint8Array, start: number, end: number) => number;

/** A job's `sort` or `group` function. Its `compare` takes these two steps, which a sorter may also take itself. */
export interface DecodingComparator extends RawComparator {
  /** Whether its keys are plain data, which a copy of their properties equals. A job's own codec may give anything. */
  readonly hasPlainKeys: boolean;
  /** The key that fills a range. */
  decode(bytes: Uint8Array, start: number, end: number): unknown;
  /** Calls the function, with two keys that are not identical. */
  compareDecoded(left: unknown, right: unknown): number;
}

/** Whether a comparator is a job's function. */
export function isDecoding(order: RawComparator): order is DecodingComparator {
  return 'compareDecoded' in order;
}

/** The comparators that {@link compareRecords} applies, in this order. */
export interface RecordOrder {
  /** The job's `sort`, or else the order of the key's codec. */
  readonly key: RawComparator;
  /** The order of the key's codec, if the job has a `sort`. It breaks the ties of that. */
  readonly exactKey?: RawComparator;
  /** The order of the value's codec. */
  readonly value: RawComparator;
}

/**
 * The order of map output: by key, then by value, and at last by the bytes themselves. Hadoop sorts
 * by key only. Here only identical records tie, so a job's output does not depend on which map
 * finished first, or on when a buffer was spilled.
 */
export function compareRecords(
  { key, exactKey, value }: RecordOrder,
  a: SerialisedRecord,
  b: SerialisedRecord,
): number {
  return (
    key.compare(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd) ||
    exactKey?.compare(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd) ||
    value.compare(a.bytes, a.keyEnd, a.valueEnd, b.bytes, b.keyEnd, b.valueEnd) ||
    compareBytes(a.bytes, a.keyStart, a.keyEnd, b.bytes, b.keyStart, b.keyEnd) ||
    compareBytes(a.bytes, a.keyEnd, a.valueEnd, b.bytes, b.keyEnd, b.valueEnd)
  );
}
