import { ByteWriter, type RawComparator } from '@howdah/io';
import type { PairCodecs } from '../job/job.js';
import type { RecordCursor } from './cursor.js';
import { Values } from './values.js';

/** Sorted records, seen as one key after another, each with its values. */
export class KeyGroups {
  /** The bytes of the current key. They are copied, since the cursor moves on. */
  readonly keyBytes = new ByteWriter();
  /** How many keys there have been. */
  keyCount = 0;
  /** How many values there have been, looked at or not. */
  valueCount = 0;

  /** `nextKey` goes no further than this many keys. */
  keyLimit = Infinity;
  /** `nextKey` passes over the keys, counted from 0, that this picks. */
  isLeftOut?: (key: number) => boolean;

  private hasRecord: boolean;
  private isInGroup = false;

  constructor(
    private readonly records: RecordCursor,
    private readonly codecs: PairCodecs,
    /** Keys that it calls equal are one group. */
    private readonly grouping: RawComparator,
    /** Called for each value, as a sign of life. */
    private readonly progress: { tick(): void },
  ) {
    this.hasRecord = records.next();
  }

  /** Moves past any values left unread, and tells whether another key follows. */
  hasNextKey(): boolean {
    while (this.isInGroup) this.advance();
    return this.hasRecord;
  }

  /** Moves to the next key, and tells whether there is one. */
  nextKey(): boolean {
    do {
      if (!this.hasNextKey() || this.keyCount === this.keyLimit) return false;
      const { bytes, keyStart, keyEnd } = this.records;
      this.keyBytes.length = 0;
      this.keyBytes.writeRange(bytes, keyStart, keyEnd);
      this.keyCount++;
      this.isInGroup = true;
    } while (this.isLeftOut?.(this.keyCount - 1));
    return true;
  }

  /** The current key. */
  key(): unknown {
    return this.codecs.key.read(this.keyBytes.bytes, 0, this.keyBytes.length);
  }

  /** The current key's values, to be looped over once. */
  values(): Iterable<unknown> {
    return new Values(this, this.keyCount);
  }

  /** The next value of the current key. */
  nextValue(): IteratorResult<unknown> {
    if (!this.isInGroup) return { done: true, value: undefined };
    const { bytes, keyEnd, valueEnd } = this.records;
    const value = this.codecs.value.read(bytes, keyEnd, valueEnd);
    this.advance();
    return { done: false, value };
  }

  private advance(): void {
    const { records, keyBytes, grouping } = this;
    this.valueCount++;
    this.progress.tick();
    this.hasRecord = records.next();
    this.isInGroup =
      this.hasRecord &&
      grouping.compare(
        keyBytes.bytes,
        0,
        keyBytes.length,
        records.bytes,
        records.keyStart,
        records.keyEnd,
      ) === 0;
  }
}
