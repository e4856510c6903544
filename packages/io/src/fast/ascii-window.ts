import { viewOf } from '../bytes.js';
import { readUtf8 } from '../text.js';

/** Small, since a job that keeps one line also keeps the whole window that it was cut from. */
const WINDOW_BYTES = 2048;

/**
 * Decodes several lines in one call, which costs about what one line does. In ASCII a byte is a
 * character, so each line is then a slice of that text. Without it, the benchmark's `grep` takes 20%
 * longer.
 */
export class AsciiWindow {
  private bytes: Uint8Array = new Uint8Array(0);
  private view = viewOf(this.bytes);
  /** The text of `bytes[start..end)`. */
  private text = '';
  private start = 0;
  private end = 0;

  /** The text of a range of bytes that nobody changes, or `undefined` if it is not ASCII. */
  read(bytes: Uint8Array, start: number, end: number): string | undefined {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = viewOf(bytes);
      this.end = -1;
    }
    if (start < this.start || end > this.end) {
      const wantedEnd = Math.min(bytes.length, Math.max(end, start + WINDOW_BYTES));
      const asciiEnd = findNonAscii(this.view, start, wantedEnd);
      if (asciiEnd < end) return undefined;
      this.text = readUtf8(bytes, start, asciiEnd);
      this.start = start;
      this.end = asciiEnd;
    }
    return this.text.slice(start - this.start, end - this.start);
  }
}

/** Where the first byte that is not ASCII lies in a range, or else the range's end. */
function findNonAscii(view: DataView, start: number, end: number): number {
  let at = start;
  for (; at + 16 <= end; at += 16) {
    const first = view.getInt32(at, true) | view.getInt32(at + 4, true);
    const second = view.getInt32(at + 8, true) | view.getInt32(at + 12, true);
    if (((first | second) & 0x80808080) !== 0) break;
  }
  while (at < end && view.getInt8(at) >= 0) at++;
  return at;
}
