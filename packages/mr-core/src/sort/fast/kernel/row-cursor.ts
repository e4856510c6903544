import type { IFileWriter } from '../../ifile.js';
import { RecordCursor } from '../../records.js';
import type { Kernel } from './kernel.js';

/** The words of a row, as in `kernel/rows.ts`. */
const KEY_START = 0;
const KEY_END = 1;
const VALUE_END = 2;
const COPIES = 3;
const REPEATS_KEY = 4;
const ROW_WORDS = 5;

/** Gives the records in a kernel's memory, which the kernel lists in batches of rows. */
export class RowCursor extends RecordCursor {
  /** Whether the next record is known to have another key. That is not known at the end of a batch. */
  isLastOfKey = false;

  private readonly rows: Int32Array;
  /** Where the next row starts in `rows`, and where the batch ends. */
  private at = 0;
  private end = 0;

  /** @param nextBatch - Has the kernel make more rows, and returns how many: 0 at the end. */
  constructor(
    protected readonly kernel: Kernel,
    private readonly nextBatch: () => number,
  ) {
    super();
    this.setBuffer(new Uint8Array(kernel.memory.buffer));
    this.rows = new Int32Array(kernel.memory.buffer, kernel.ROWS.value);
  }

  next(): boolean {
    if (this.at === this.end) {
      this.at = 0;
      this.end = ROW_WORDS * this.nextBatch();
      if (this.end === 0) return false;
    }
    const { rows, at } = this;
    this.keyStart = rows[at + KEY_START]!;
    this.keyEnd = rows[at + KEY_END]!;
    this.valueEnd = rows[at + VALUE_END]!;
    this.copies = rows[at + COPIES]!;
    this.repeatsKey = at === 0 ? undefined : rows[at + REPEATS_KEY] === 1;
    this.at = at + ROW_WORDS;
    this.isLastOfKey = this.at < this.end && rows[this.at + REPEATS_KEY] === 0;
    return true;
  }

  /** The writer must not compress. */
  override copyRunTo(writer: IFileWriter): void {
    const { kernel } = this;
    if (this.at === this.end) return;
    this.at = ROW_WORDS * kernel.encodeRows(this.at / ROW_WORDS, this.end / ROW_WORDS);
    const encoded = this.bytes.subarray(kernel.ENCODED.value, kernel.encodedEnd.value);
    writer.appendEncoded(encoded, kernel.encodedRecords.value);
  }
}
