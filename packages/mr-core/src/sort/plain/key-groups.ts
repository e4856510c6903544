import { ByteWriter } from '@howdah/io';
import type { RecordCursor } from '../records.js';
import type { GroupingContext, KeyGroups } from '../sorter.js';
import { Values } from '../values.js';

/**
 * Groups sorted records by key. Equal keys are neighbours, so a group ends where the key changes,
 * and only one record is in memory however many values a key has.
 *
 * ```text
 * records   (be, 1) (be, 1) (not, 1) (to, 1) (to, 1)
 * groups    be: 1, 1        not: 1   to: 1, 1
 * ```
 */
export class PlainKeyGroups implements KeyGroups {
  /** A copy, because the cursor moves on while the key is still needed. */
  readonly keyBytes = new ByteWriter();
  keyCount = 0;
  valueCount = 0;
  hasValue = false;
  /** Whether the cursor is on a record, of the current key or of the next. */
  private hasRecord: boolean;

  constructor(
    private readonly records: RecordCursor,
    private readonly context: GroupingContext,
  ) {
    this.hasRecord = records.next();
  }

  hasNextKey(): boolean {
    while (this.hasValue) this.skipValue();
    return this.hasRecord;
  }

  nextKey(): boolean {
    if (!this.hasNextKey()) return false;
    const { bytes, keyStart, keyEnd } = this.records;
    this.keyBytes.length = 0;
    this.keyBytes.writeRange(bytes, keyStart, keyEnd);
    this.keyCount++;
    this.hasValue = true;
    return true;
  }

  key(): unknown {
    return this.context.codecs.key.read(this.keyBytes.bytes, 0, this.keyBytes.length);
  }

  values(): Iterable<unknown> {
    return new Values(this, this.keyCount);
  }

  nextValue(): unknown {
    const { bytes, keyEnd, valueEnd } = this.records;
    const value = this.context.codecs.value.read(bytes, keyEnd, valueEnd);
    this.skipValue();
    return value;
  }

  private skipValue(): void {
    this.context.progress.tick();
    this.valueCount++;
    this.hasRecord = this.records.next();
    this.hasValue = this.hasRecord && this.isInCurrentGroup();
  }

  private isInCurrentGroup(): boolean {
    const { bytes, keyStart, keyEnd } = this.records;
    const key = this.keyBytes;
    return this.context.grouping.compare(key.bytes, 0, key.length, bytes, keyStart, keyEnd) === 0;
  }
}
