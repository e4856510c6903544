/*
 * Most keys of a large map have only one value, and a combiner then has nothing to add up. Calling it
 * would decode the record only to encode it again. A combiner may run any number of times, or none,
 * so such a record is copied to the output instead. Without that, the benchmark's `pairs` takes 12% longer.
 */
import { ByteWriter, compareBytes, type RawComparator } from '@howdah/io';
import { LARGE_BYTES } from '@howdah/io/framework';
import { RowCursor } from '../../sort/fast/kernel/row-cursor.js';
import { FastKeyGroups } from '../../sort/fast/key-groups.js';
import type { IFileWriter } from '../../sort/ifile.js';
import { RecordCursor } from '../../sort/records.js';
import type { GroupingContext } from '../../sort/sorter.js';
import type { Task } from '../task.js';

/** So many lone values of each segment go to the combiner first. If it changes one, it gets them all. */
export const TRIAL_VALUES = 1000;

/** What Hadoop's sort buffer keeps about each record, beside its bytes. */
const HADOOP_INDEX_BYTES = 16;
const MIB = 1024 * 1024;

/**
 * Whether {@link RepeatedKeyGroups} may be used. A map that Hadoop would spill only once gives its
 * combiner every record, so that its counters are Hadoop's. In any other, they depend on the spills anyway.
 */
export function mayPassLoneValues({ job, spec, settings, reporter }: Task): boolean {
  if (settings.sorter === 'plain' || typeof job.combine !== 'function') return false;
  if (spec.type === 'reduce') return true;
  const records = Number(reporter.frameworkCounter('MAP_OUTPUT_RECORDS').value);
  const outputBytes = Number(reporter.frameworkCounter('MAP_OUTPUT_BYTES').value);
  return outputBytes + HADOOP_INDEX_BYTES * records > settings.sortMb * MIB;
}

/** Gives a combiner the keys that have several values, and copies the other records to its `writer`. */
export class RepeatedKeyGroups extends FastKeyGroups {
  private readonly cursor: LookaheadCursor | RowCursor;
  private trialsLeft = TRIAL_VALUES;
  /** The record of the current key if it is on trial, and how many had been written before it. */
  private onTrial?: { readonly record: Uint8Array; readonly written: number };

  /** @param lastEmitted - Holds the key and the value that the combiner emitted last. */
  constructor(
    records: RecordCursor,
    context: GroupingContext,
    private readonly writer: IFileWriter,
    private readonly lastEmitted: ByteWriter,
  ) {
    const cursor =
      records instanceof RowCursor ? records : new LookaheadCursor(records, context.grouping);
    super(cursor, context);
    this.cursor = cursor;
  }

  /** It also returns `false` when the writer has to be drained, though `hasNextKey` does not. */
  override nextKey(): boolean {
    const { cursor, writer } = this;
    if (this.onTrial) this.endTrial(this.onTrial.record, this.onTrial.written);
    while (this.hasNextKey() && cursor.copies === 1 && cursor.isLastOfKey) {
      if (this.trialsLeft > 0) return this.startTrial();
      if (writer.isFull) return false;
      writer.append(cursor.view, cursor.keyStart, cursor.keyEnd, cursor.valueEnd);
      this.skipRecord();
    }
    return super.nextKey();
  }

  private startTrial(): boolean {
    const { bytes, keyStart, valueEnd } = this.cursor;
    if (this.trialsLeft !== Infinity)
      this.onTrial = { record: bytes.slice(keyStart, valueEnd), written: this.writer.records };
    return super.nextKey();
  }

  private endTrial(record: Uint8Array, written: number): void {
    const { bytes, length } = this.lastEmitted;
    const isUnchanged =
      this.writer.records === written + 1 &&
      compareBytes(record, 0, record.length, bytes, 0, length) === 0;
    this.trialsLeft = isUnchanged ? this.trialsLeft - 1 : Infinity;
    this.onTrial = undefined;
  }
}

/** Holds a copy of each record, and so can look at the one after it. */
class LookaheadCursor extends RecordCursor {
  /** Whether the next record has another key, or there is none. */
  isLastOfKey = true;

  private readonly copy = new ByteWriter();
  private hasNext: boolean;

  constructor(
    private readonly records: RecordCursor,
    private readonly keyOrder: RawComparator,
  ) {
    super();
    this.hasNext = records.next();
  }

  next(): boolean {
    if (!this.hasNext) return false;
    const { records } = this;
    if (records.valueEnd - records.keyStart < LARGE_BYTES) this.copyRecord();
    else this.setRecord(records);
    this.copies = records.copies;
    this.hasNext = records.next();
    const { bytes, keyStart, keyEnd } = records;
    this.isLastOfKey =
      !this.hasNext ||
      this.keyOrder.compare(this.bytes, this.keyStart, this.keyEnd, bytes, keyStart, keyEnd) !== 0;
    return true;
  }

  private copyRecord(): void {
    const { records, copy } = this;
    copy.length = 0;
    copy.writeWords(records.view, records.keyStart, records.valueEnd);
    this.bytes = copy.bytes;
    this.view = copy.view;
    this.keyStart = 0;
    this.keyEnd = records.keyEnd - records.keyStart;
    this.valueEnd = copy.length;
  }
}
