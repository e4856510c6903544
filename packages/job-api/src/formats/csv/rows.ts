/*
 * Finds where the rows of a CSV file start and end, in bytes, so that each has an offset and a file
 * can be split without being decoded. A line end is a row's end unless it is inside quotes, and a
 * quote opens a field only at the field's start.
 */
import { HowdahError } from '@howdah/contracts';
import { MAX_LINE_BYTES } from '@howdah/io';
import { HeldLine } from '@howdah/io/framework';

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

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

/** One row, without its line end. */
export interface Row {
  /** Where it starts in its file. */
  readonly offset: number;
  /** Counted from 1 where the reading began, with the empty rows, as a spreadsheet counts. */
  readonly number: number;
  /** They must not be changed. */
  readonly bytes: Uint8Array;
}

/**
 * The rows of a file, a batch at a time. Those with nothing but separators and space are left out.
 * @param chunks - The file from `start` on, where a row must start.
 * @throws `BAD_RECORD` for a quote that is never closed, or a row past 64 MiB.
 */
export async function* readRows(
  chunks: AsyncIterable<Uint8Array>,
  dialect: Dialect,
  start: number,
): AsyncGenerator<Row[], void> {
  const scanner = new RowScanner(dialect, start);
  for await (const chunk of chunks) yield scanner.push(chunk);
  yield scanner.finish();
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

  push(chunk: Uint8Array): Row[] {
    const { separator, quote, padding } = this;
    const rows: Row[] = [];
    let from = 0;
    for (let at = this.skipByteOrderMark(chunk); at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (this.state === 'quoted') {
        if (byte === quote) this.state = 'afterQuote';
      } else if (byte === separator) {
        this.state = 'fieldStart';
      } else if (byte === LF || byte === CR) {
        const endsCrLf = byte === LF && this.position + at === this.afterCr;
        if (!endsCrLf) this.endRow(chunk.subarray(from, at), rows);
        from = at + 1;
        this.rowOffset = this.position + from;
        if (byte === CR) this.afterCr = this.rowOffset;
      } else if (byte !== padding || this.state !== 'fieldStart') {
        // After a closing quote, another one is the second half of a doubled quote.
        this.state = byte === quote && this.state !== 'plain' ? 'quoted' : 'plain';
        this.isBlank &&= byte === SPACE || byte === TAB;
      }
    }
    this.position += chunk.length;
    if (from < chunk.length) this.held.add(chunk.subarray(from));
    if (this.position - this.rowOffset > MAX_LINE_BYTES) {
      throw this.badRow('is longer than the limit of 64 MiB. Is a quote never closed?');
    }
    return rows;
  }

  finish(): Row[] {
    if (this.state === 'quoted') throw this.badRow('has a quote that is never closed.');
    const rows: Row[] = [];
    this.endRow(new Uint8Array(0), rows);
    return rows;
  }

  /** How much of `chunk` belongs to a byte order mark, which may come before a quote. */
  private skipByteOrderMark(chunk: Uint8Array): number {
    let at = 0;
    for (; at < chunk.length && this.position + at === this.markBytes; at++, this.markBytes++) {
      if (chunk[at] !== BYTE_ORDER_MARK[this.markBytes]) break;
    }
    return at;
  }

  private endRow(last: Uint8Array, rows: Row[]): void {
    if (!this.isBlank) {
      const isHeld = this.held.length > 0;
      if (isHeld) this.held.add(last);
      const bytes = isHeld ? this.held.take() : last;
      const isMarked = this.rowOffset === 0 && this.markBytes === BYTE_ORDER_MARK.length;
      rows.push({
        offset: this.rowOffset,
        number: this.rowNumber,
        bytes: isMarked ? bytes.subarray(this.markBytes) : bytes,
      });
    }
    this.rowNumber++;
    if (this.held.length > 0) this.held.clear();
    this.state = 'fieldStart';
    this.isBlank = true;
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
