/* Records become lines on their way to a script, and its lines become pairs. */
import { ByteWriter, MAX_LINE_BYTES, readLines, utf8, type LineBatch } from '@howdah/io';
import { findBytes } from '@howdah/io/framework';
import type { Pair, RecordBatch } from '@howdah/job-api';
import { Span } from './span.js';

/** The line feed, which ends each line that a script is given. */
export const LF = 0x0a;
/** About how much is written to a script at a time: what a pipe holds. */
const PIECE_BYTES = 64 * 1024;
/** A script may print the longest line of input again, with a separator and a key or a count. */
const MAX_PRINTED_BYTES = MAX_LINE_BYTES + 64 * 1024;

/** Some whole lines for a script to read. They must not be changed. */
export interface Piece {
  readonly bytes: Uint8Array;
  /** For a mapper: the offset in the input file of the record that holds `bytes[index]`. */
  offsetAt?(index: number): number;
}

/** All that a script is to read. A piece is made only when the script has room for it. */
export type Pieces = AsyncIterable<Piece> | Iterable<Piece>;

/** Records of a format that decodes nothing. A key may be a line's offset. */
export type ByteRecords = RecordBatch<Uint8Array | number, Uint8Array>;

/** Sorted keys, each with its values. */
export type Groups = Iterable<Pair<Span, Iterable<Span>>>;

/** A line for each record: its value, after its key and `keySeparator` if that is given. */
export async function* recordsAsLines(
  batches: AsyncIterable<ByteRecords>,
  keySeparator: string | undefined,
): AsyncGenerator<Piece, void> {
  const separator = keySeparator === undefined ? undefined : utf8(keySeparator);
  const out = new ByteWriter(2 * PIECE_BYTES);

  function print(batch: ByteRecords, index: number, to: ByteWriter): void {
    if (separator) {
      const key = batch.key(index);
      if (typeof key === 'number') to.writeUtf8(String(key));
      else to.writeBytes(key);
      to.writeBytes(separator);
    }
    const value = batch.valueSlice?.(index);
    if (value) to.writeWords(value.view, value.start, value.end);
    else to.writeBytes(batch.value(index));
    to.writeByte(LF);
  }

  /** It is called only after a failure, so it prints the records again, and no offsets are stored. */
  function offsetAt(batch: ByteRecords, first: number, index: number): number {
    const again = new ByteWriter();
    let record = first;
    while (again.length <= index) print(batch, record++, again);
    return batch.offset(record - 1);
  }

  for await (const batch of batches) {
    for (let next = 0; next < batch.length;) {
      const first = next;
      while (next < batch.length && out.length < PIECE_BYTES) print(batch, next++, out);
      yield next === first + 1
        ? onePiece(out.take(), batch.offset(first))
        : { bytes: out.take(), offsetAt: (index) => offsetAt(batch, first, index) };
    }
  }
}

/** The piece of one record. It does not hold on to the batch, which may be as large as it is. */
function onePiece(bytes: Uint8Array, offset: number): Piece {
  return { bytes, offsetAt: () => offset };
}

/** A line for each value: its key, `separator` and the value. */
export function* groupsAsLines(groups: Groups, separator: string): Generator<Piece, void> {
  const between = utf8(separator);
  const out = new ByteWriter(2 * PIECE_BYTES);
  for (const [key, values] of groups) {
    for (const value of values) {
      out.writeRange(key.bytes, key.start, key.end);
      out.writeRange(between, 0, between.length);
      out.writeRange(value.bytes, value.start, value.end);
      out.writeByte(LF);
      if (out.length >= PIECE_BYTES) yield { bytes: out.take() };
    }
  }
  if (out.length > 0) yield { bytes: out.take() };
}

/** The lines of a script's output. One may be a little longer than the longest line of input. */
export function linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<LineBatch, void> {
  // It is not the top of a file, so what looks like a byte order mark is data.
  return readLines(chunks, {
    start: 1,
    end: Infinity,
    isAligned: true,
    limitBytes: MAX_PRINTED_BYTES,
  });
}

/** Cuts lines into a key and a value, at one of their separators. A line with too few is all key. */
export class LineCutter {
  private readonly separator: Uint8Array;

  constructor(
    separator: string,
    private readonly keyFields: number,
  ) {
    this.separator = utf8(separator);
  }

  /**
   * The pairs of some lines. It is one pair that moves from line to line, so nothing is allocated
   * or copied; a collector has stored it before it asks for the next.
   * @param partitionOf - Gives the key of each line its partition.
   */
  pairs(lines: LineBatch, partitionOf?: (index: number) => number): Iterable<Pair<Span, Span>> {
    const { bytes, starts, ends } = lines;
    const key = new Span(bytes);
    const value = new Span(bytes);
    const step = { done: false, value: [key, value] } as const;
    let i = 0;
    // Resuming a generator would cost as much as cutting a short line does.
    const next = (): IteratorResult<Pair<Span, Span>> => {
      if (i === starts.length) return { done: true, value: undefined };
      key.start = starts[i]!;
      value.end = ends[i]!;
      key.end = this.keyEnd(bytes, key.start, value.end);
      value.start = Math.min(key.end + this.separator.length, value.end);
      if (partitionOf) key.partition = partitionOf(i);
      i++;
      return step;
    };
    return { [Symbol.iterator]: () => ({ next }) };
  }

  private keyEnd(bytes: Uint8Array, start: number, end: number): number {
    const { separator, keyFields } = this;
    let at = findBytes(separator, bytes, start, end);
    for (let field = 1; field < keyFields && at < end; field++) {
      at = findBytes(separator, bytes, at + separator.length, end);
    }
    return at;
  }
}
