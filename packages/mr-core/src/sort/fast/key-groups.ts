import { ByteSlice, ByteWriter, type RawComparator } from '@howdah/io';
import { LARGE_BYTES } from '@howdah/io/framework';
import type { PairCodecs } from '../../job/job.js';
import type { RecordCursor } from '../records.js';
import type { GroupingContext, KeyGroups } from '../sorter.js';
import { Values } from '../values.js';

/** As `PlainKeyGroups`, but a run of identical records is compared and decoded only once. */
export class FastKeyGroups implements KeyGroups {
  keyBytes = new ByteWriter();
  keyCount = 0;

  private readonly codecs: PairCodecs;
  private readonly grouping: RawComparator;
  private readonly progress: GroupingContext['progress'];
  /** How many copies of the cursor's record are left for the current key. */
  private copiesLeft = 0;
  /** How many values there have been, including `copiesLeft`. */
  private copiesEntered = 0;
  private hasRecord = false;
  /** The cursor's value, once decoded, unless that is an object: a job may change those. */
  private sharedValue: unknown = undefined;
  private readonly keySlice = new ByteSlice();
  private readonly valueSlice = new ByteSlice();

  constructor(
    private readonly records: RecordCursor,
    context: GroupingContext,
  ) {
    this.codecs = context.codecs;
    this.grouping = context.grouping;
    this.progress = context.progress;
    this.nextRecord();
  }

  get valueCount(): number {
    return this.copiesEntered - this.copiesLeft;
  }

  get hasValue(): boolean {
    return this.copiesLeft > 0;
  }

  hasNextKey(): boolean {
    for (; this.hasValue; this.progress.tick()) this.leaveRecord();
    return this.hasRecord;
  }

  nextKey(): boolean {
    if (!this.hasNextKey()) return false;
    const { view, keyStart, keyEnd } = this.records;
    if (keyEnd - keyStart < LARGE_BYTES && this.keyBytes.length < LARGE_BYTES) {
      this.keyBytes.length = 0;
      this.keyBytes.writeWords(view, keyStart, keyEnd);
    } else this.changeLargeKey();
    this.keyCount++;
    this.enterRecord();
    return true;
  }

  key(): unknown {
    return this.codecs.key.read(this.keyBytes.bytes, 0, this.keyBytes.length);
  }

  values(): Iterable<unknown> {
    return new Values(this, this.keyCount);
  }

  nextValue(): unknown {
    const value = this.sharedValue ?? this.decodeValue();
    this.skipValue();
    return value;
  }

  /** The current key, serialised. */
  storedKey(): ByteSlice {
    const { keySlice, keyBytes } = this;
    keySlice.bytes = keyBytes.bytes;
    keySlice.view = keyBytes.view;
    keySlice.end = keyBytes.length;
    return keySlice;
  }

  /** The next value, serialised. It stays the next until it is skipped. */
  storedValue(): ByteSlice {
    const { valueSlice, records } = this;
    valueSlice.bytes = records.bytes;
    valueSlice.view = records.view;
    valueSlice.start = records.keyEnd;
    valueSlice.end = records.valueEnd;
    return valueSlice;
  }

  /** Moves past the next value, which must be there. */
  skipValue(): void {
    this.progress.tick();
    if (--this.copiesLeft === 0) this.leaveRecord();
  }

  /** Leaves out the record that would start the next key. */
  protected skipRecord(): void {
    this.progress.tick();
    this.nextRecord();
  }

  /** No cursor reuses the memory of a large record, so its key needs no copy. */
  private changeLargeKey(): void {
    const { bytes, keyStart, keyEnd } = this.records;
    const key = bytes.subarray(keyStart, keyEnd);
    this.keyBytes = ByteWriter.over(key.length < LARGE_BYTES ? new Uint8Array(key) : key);
  }

  private enterRecord(): void {
    this.copiesLeft = this.records.copies;
    this.copiesEntered += this.copiesLeft;
  }

  private leaveRecord(): void {
    this.copiesLeft = 0;
    this.nextRecord();
    if (this.hasRecord && this.isInCurrentGroup()) this.enterRecord();
  }

  private decodeValue(): unknown {
    const { bytes, keyEnd, valueEnd } = this.records;
    const value = this.codecs.value.read(bytes, keyEnd, valueEnd);
    if (this.copiesLeft > 1 && typeof value !== 'object') this.sharedValue = value;
    return value;
  }

  private nextRecord(): void {
    this.hasRecord = this.records.next();
    this.sharedValue = undefined;
  }

  private isInCurrentGroup(): boolean {
    const { bytes, keyStart, keyEnd, repeatsKey } = this.records;
    if (repeatsKey) return true;
    if (repeatsKey === false && this.grouping === this.codecs.key.order) return false;
    const key = this.keyBytes;
    return this.grouping.compare(key.bytes, 0, key.length, bytes, keyStart, keyEnd) === 0;
  }
}
