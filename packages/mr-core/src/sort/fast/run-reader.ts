import { compareBytes } from '@howdah/io';
import { IFileReader } from '../ifile.js';

/** Reads a segment, and gives a run of identical records as one record with a count of copies. */
export class RunReader extends IFileReader {
  override next(): boolean {
    if (!super.next()) return false;
    const { bytes, recordBytes } = this;
    // Only the copies that are already in the buffer are counted. The rest make another run.
    const lastStart = this.limit - recordBytes;
    let end = this.valueEnd;
    let copies = 1;
    for (; end <= lastStart; copies++, end += recordBytes)
      if (compareBytes(bytes, end - recordBytes, end, bytes, end, end + recordBytes) !== 0) break;
    const skippedBytes = end - this.valueEnd;
    this.keyStart += skippedBytes;
    this.keyEnd += skippedBytes;
    this.valueEnd = end;
    this.copies = copies;
    return true;
  }

  /** Unread bytes, up to `mostBytes` but at least one whole record, or none at the end. */
  peek(mostBytes: number): Uint8Array {
    if (!super.next()) return new Uint8Array(0);
    this.valueEnd -= this.recordBytes;
    const end = Math.min(this.limit, this.valueEnd + Math.max(mostBytes, this.recordBytes));
    return this.bytes.subarray(this.valueEnd, end);
  }

  /** Moves past whole records that {@link peek} gave. */
  skip(sizeBytes: number): void {
    this.valueEnd += sizeBytes;
  }
}
