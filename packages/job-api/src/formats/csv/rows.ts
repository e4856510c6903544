/*
 * Finds where the rows of a CSV file start and end, in bytes, so that each has an offset and a file
 * can be split without being decoded. A line end is a row's end unless it is inside quotes, and a
 * quote opens a field only at the field's start.
 */
import { HowdahError } from '@howdah/contracts';
import { LineBatch, MAX_LINE_BYTES, viewOf } from '@howdah/io';
import { findLineEnd, HeldLine } from '@howdah/io/framework';

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** Small, since the top of a file is read several times, for only a few rows. */
const BATCH_BYTES = 64 * 1024;

/** The rules by which a file was written. */
export interface Dialect {
  /** One ASCII character. */
  readonly separator: string;
  /** Whether a field may be quoted. */
  readonly quoting: boolean;
  /** Whether a quoted formula has an apostrophe in front, which is not part of its text. */
  readonly escapesFormulas: boolean;
  /** Which spaces are not part of a field: those before it, as in `1, Zoë`, or those after it too. */
  readonly padding?: 'before' | 'around';
}

/** Some whole rows, without their line ends. */
export class RowBatch extends LineBatch {
  /** Each is counted from 1 where the reading began, with the empty rows, as a spreadsheet counts. */
  readonly numbers: number[] = [];
}

/**
 * The rows of a file, a batch at a time. Those with nothing but separators and space are left out.
 * @param chunks - The file from `start` on, where a row must start.
 * @param firstWanted - Gives an offset before which rows may be left out, uncounted, if that is quicker.
 * @throws `BAD_RECORD` for a quote that is never closed, or a row past 64 MiB.
 */
export async function* readRows(
  chunks: AsyncIterable<Uint8Array>,
  dialect: Dialect,
  start: number,
  firstWanted: () => number = () => start,
): AsyncGenerator<RowBatch, void> {
  const scanner = new RowScanner(dialect, start);
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += BATCH_BYTES) {
      const piece = chunk.subarray(at, at + BATCH_BYTES);
      yield* scanner.push(piece.subarray(scanner.skipRows(piece, firstWanted())));
    }
  }
  yield* scanner.finish();
}

type State = 'fieldStart' | 'plain' | 'quoted' | 'afterQuote';

class RowScanner {
  private readonly separator: number;
  private readonly quote: number;
  private readonly padding: number;
  private state: State = 'fieldStart';
  private rowOffset: number;
  private rowNumber = 1;
  /** The offset just past the last CR that ended a row. */
  private afterCr = -1;
  private isBlank = true;
  /** The row's bytes from earlier chunks. */
  private readonly held = new HeldLine();
  /** The batch of a row that began in an earlier chunk, once it has ended. */
  private readonly joined: RowBatch[] = [];
  /** How many bytes of a byte order mark the file has opened with. */
  private markBytes = 0;

  constructor(
    dialect: Dialect,
    /** The offset of the next chunk. */
    private position: number,
  ) {
    this.separator = dialect.separator.charCodeAt(0);
    this.quote = dialect.quoting ? QUOTE : -1;
    this.padding = dialect.padding ? SPACE : -1;
    this.rowOffset = position;
  }

  /**
   * Passes over the rows that end in `chunk`, if it is all before `offset` and has no quotes. Every LF
   * then ends a row, so only the last need be found. Returns how many bytes it has passed.
   */
  skipRows(chunk: Uint8Array, offset: number): number {
    if (this.position + chunk.length > offset || this.state === 'quoted') return 0;
    const passed = chunk.indexOf(QUOTE) < 0 ? chunk.lastIndexOf(LF) + 1 : 0;
    if (passed === 0) return 0;
    this.rowOffset = this.position += passed;
    this.held.clear();
    this.state = 'fieldStart';
    this.isBlank = true;
    return passed;
  }

  /** The rows that end in `chunk`: one that began earlier, and then those that are entirely in it. */
  push(chunk: Uint8Array): RowBatch[] {
    const { separator, quote, padding } = this;
    const view = viewOf(chunk);
    const rows = new RowBatch(chunk);
    let from = 0;
    for (let at = this.skipByteOrderMark(chunk); at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (this.state === 'quoted') {
        if (byte === quote) this.state = 'afterQuote';
      } else if (byte === separator) {
        this.state = 'fieldStart';
      } else if (byte === LF || byte === CR) {
        const endsCrLf = byte === LF && this.position + at === this.afterCr;
        if (!endsCrLf) this.endRow(rows, from, at);
        from = at + 1;
        this.rowOffset = this.position + from;
        if (byte === CR) this.afterCr = this.rowOffset;
      } else if (byte !== padding || this.state !== 'fieldStart') {
        // After a closing quote, another one is the second half of a doubled quote.
        this.state = byte === quote && this.state !== 'plain' ? 'quoted' : 'plain';
        this.isBlank &&= byte === SPACE || byte === TAB;
        if (!this.isBlank) at = this.skipText(chunk, view, at);
      }
    }
    this.position += chunk.length;
    if (from < chunk.length) this.held.add(chunk.subarray(from));
    if (this.position - this.rowOffset > MAX_LINE_BYTES) {
      throw this.badRow('is longer than the limit of 64 MiB. Is a quote never closed?');
    }
    return [...this.joined.splice(0), rows];
  }

  finish(): RowBatch[] {
    if (this.state === 'quoted') throw this.badRow('has a quote that is never closed.');
    this.endRow(new RowBatch(new Uint8Array(0)), 0, 0);
    return this.joined;
  }

  /**
   * Goes from the text at `at` to the last byte before the next quote or line end. The separators on
   * the way do not matter, unless one comes just before that, and so starts a field there.
   */
  private skipText(chunk: Uint8Array, view: DataView, at: number): number {
    const last = findLineEnd(view, at + 1, chunk.length, QUOTE) - 1;
    let before = last;
    while (before > at && chunk[before] === this.padding) before--;
    if (this.state === 'plain' && chunk[before] === this.separator) this.state = 'fieldStart';
    return last;
  }

  /** How much of `chunk` belongs to a byte order mark, which may come before a quote. */
  private skipByteOrderMark(chunk: Uint8Array): number {
    let at = 0;
    for (; at < chunk.length && this.position + at === this.markBytes; at++, this.markBytes++) {
      if (chunk[at] !== BYTE_ORDER_MARK[this.markBytes]) break;
    }
    return at;
  }

  /** Ends the row whose last bytes are `rows.bytes[start..end)`. */
  private endRow(rows: RowBatch, start: number, end: number): void {
    if (this.held.length === 0) {
      this.add(rows, start, end);
    } else {
      this.held.add(rows.bytes.subarray(start, end));
      const whole = new RowBatch(this.held.take());
      this.add(whole, 0, whole.bytes.length);
      this.joined.push(whole);
    }
    this.rowNumber++;
    this.state = 'fieldStart';
    this.isBlank = true;
  }

  private add(rows: RowBatch, start: number, end: number): void {
    if (this.isBlank) return;
    const isMarked = this.rowOffset === 0 && this.markBytes === BYTE_ORDER_MARK.length;
    rows.starts.push(isMarked ? start + this.markBytes : start);
    rows.ends.push(end);
    rows.offsets.push(this.rowOffset);
    rows.numbers.push(this.rowNumber);
  }

  private badRow(problem: string): HowdahError {
    return new HowdahError(
      'BAD_RECORD',
      `The row at offset ${this.rowOffset} ${problem} ${QUOTE_REMEDY}`,
    );
  }
}

/** The advice that ends each message about quotes. */
export const QUOTE_REMEDY =
  'Double each quote inside a quoted field or, if quotes are plain text in this file, add ' +
  '-D howdah.csv.input.quoting=false.';
