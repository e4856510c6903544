import { viewOf } from './bytes.js';
import { findLineEnd } from './fast/line-ends.js';
import { HeldLine } from './held-line.js';
import {
  BATCH_BYTES,
  LineBatch,
  MAX_LINE_BYTES,
  pastByteOrderMark,
  tooLong,
  type LineRange,
} from './line-batch.js';

const LF = 0x0a;
const CR = 0x0d;

/**
 * Reads the lines of one split. A line ends at LF, CR or CRLF, or at the end of the file.
 *
 * A split rarely starts where a line does. So every reader but the first skips its first line, and
 * every reader reads each line that starts at or before its `end`. Together they read each line
 * once, wherever the splits start.
 *
 * ```text
 * file      to be\nor not\nto be\n
 * splits    [    0    ][    1    ]
 * readers   [      0      ][  1  ]
 * ```
 *
 * @example
 * ```ts
 * for await (const { bytes, starts, ends } of readLines(chunks, { start: 0, end: Infinity }))
 *   starts.forEach((start, i) => console.log(readUtf8(bytes, start, ends[i])));
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 * @param chunks - The file from `start` on. It is read only as far as needed.
 * @throws `BAD_RECORD` for a line past {@link MAX_LINE_BYTES} that is not to be skipped.
 */
export async function* readLines(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  range: LineRange,
): AsyncGenerator<LineBatch, void> {
  const splitter = new LineSplitter(range);
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length && !splitter.isDone; at += BATCH_BYTES)
      yield* splitter.push(chunk.subarray(at, at + BATCH_BYTES));
    if (splitter.isDone) return;
  }
  yield* splitter.finish();
}

class LineSplitter {
  private readonly maxLength: number;
  /** The last offset at which a line of this split may start. */
  private readonly lastOffset: number;
  /** The offset of the next chunk. */
  private position: number;
  /** The offset of the line being read. */
  private lineOffset: number;
  /** Whether that line is for the reader of the previous split. */
  private isInPreviousSplit: boolean;
  /** Its bytes from earlier chunks, and their number, which is still counted if they are dropped. */
  private readonly held = new HeldLine();
  private heldBytes = 0;
  /** Whether the last chunk ended in a CR, whose LF may be the first byte of the next. */
  private isAfterCr = false;

  constructor(private readonly range: LineRange) {
    this.maxLength = range.maxLength ?? Infinity;
    this.position = this.lineOffset = range.start;
    this.isInPreviousSplit = range.start > 0 && !range.isAligned;
    this.lastOffset = range.isAligned ? range.end - 1 : range.end;
  }

  /** A split that is inside one long line stops at its own end, and so stays cheap. */
  get isDone(): boolean {
    return (this.isInPreviousSplit ? this.position : this.lineOffset) > this.lastOffset;
  }

  /** The lines that end in `chunk`: one that began earlier, and then those that are entirely in it. */
  *push(chunk: Uint8Array): Generator<LineBatch, void> {
    let from = this.isAfterCr && chunk[0] === LF ? 1 : 0;
    this.lineOffset += from;
    if (this.heldBytes > 0) {
      from = findLineEnd(viewOf(chunk), 0, chunk.length);
      this.hold(chunk.subarray(0, from));
      if (from < chunk.length) {
        const held = this.takeHeld();
        if (held.starts.length > 0) yield held;
        from = this.skipTerminator(chunk, from);
      }
    }
    const batch = new LineBatch(chunk);
    from = this.addWholeLines(batch, from);
    if (from < chunk.length && this.lineOffset <= this.lastOffset) this.hold(chunk.subarray(from));
    this.isAfterCr = chunk[chunk.length - 1] === CR;
    this.position += chunk.length;
    if (batch.starts.length > 0) yield batch;
  }

  /** The last line, if it has no terminator. A byte order mark alone is not a line. */
  finish(): LineBatch[] {
    if (this.heldBytes === 0) return [];
    const batch = this.takeHeld();
    return batch.starts[0] === batch.ends[0] ? [] : [batch];
  }

  /** Returns the start of the first line that it has not added. */
  private addWholeLines(batch: LineBatch, start: number): number {
    const { bytes } = batch;
    const view = viewOf(bytes);
    let from = start;
    while (this.lineOffset <= this.lastOffset) {
      const stop = findLineEnd(view, from, bytes.length);
      if (stop === bytes.length) break;
      this.add(batch, from, stop);
      from = this.skipTerminator(bytes, stop);
    }
    return from;
  }

  /** Moves on to the line after the terminator at `stop`, and returns where that starts. */
  private skipTerminator(chunk: Uint8Array, stop: number): number {
    const next = stop + (chunk[stop] === CR && chunk[stop + 1] === LF ? 2 : 1);
    this.lineOffset = this.position + next;
    this.isInPreviousSplit = false;
    return next;
  }

  private hold(piece: Uint8Array): void {
    this.heldBytes += piece.length;
    if (this.isInPreviousSplit || this.heldBytes > this.maxLength) this.held.clear();
    else if (this.heldBytes <= (this.range.limitBytes ?? MAX_LINE_BYTES)) this.held.add(piece);
    else throw tooLong(this.lineOffset);
  }

  private takeHeld(): LineBatch {
    const batch = new LineBatch(this.held.take());
    this.add(batch, 0, this.heldBytes);
    this.heldBytes = 0;
    return batch;
  }

  private add(batch: LineBatch, start: number, end: number): void {
    if (this.isInPreviousSplit) return;
    if (end - start > this.maxLength) return this.range.onSkip?.(this.lineOffset);
    batch.starts.push(this.lineOffset === 0 ? pastByteOrderMark(batch.bytes, start, end) : start);
    batch.ends.push(end);
    batch.offsets.push(this.lineOffset);
  }
}
