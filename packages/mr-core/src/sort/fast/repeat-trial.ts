import type { RecordQueue } from './record-queue.js';

/** After this many records, a table checks whether it has found enough copies. */
export const TRIAL_RECORDS = 32 * 1024;
const MIN_USEFUL_REPEATS = TRIAL_RECORDS / 64;
/** Each copy of an object has to be decoded anyway, since a job may change it. So finding it saves less. */
const MIN_USEFUL_OBJECT_REPEATS = TRIAL_RECORDS / 2;
/** With too few, this many records bypass the table before the next trial. */
export const BYPASS_RECORDS = 7 * TRIAL_RECORDS;

/** Tells when to look for copies. Missing one costs only room, so that is not done while most records are distinct. */
export class RepeatTrial {
  private records = 0;
  private distinct = 0;
  private bypassLeft = 0;

  /** Whether the records of a queue bypass the table. */
  shouldBypass({ length: records, endsWithObject }: RecordQueue): boolean {
    if (this.records >= TRIAL_RECORDS) {
      const useful = endsWithObject ? MIN_USEFUL_OBJECT_REPEATS : MIN_USEFUL_REPEATS;
      if (this.records - this.distinct < useful) this.bypassLeft = BYPASS_RECORDS;
      this.records = this.distinct = 0;
    }
    const bypasses = this.bypassLeft > 0;
    if (bypasses) this.bypassLeft -= records;
    else this.records += records;
    return bypasses;
  }

  /** Notes that the table has found no copy of so many records. */
  countDistinct(records: number): void {
    this.distinct += records;
  }
}
