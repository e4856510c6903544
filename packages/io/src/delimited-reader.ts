import { HeldLine } from './held-line.js';
import {
  BATCH_BYTES,
  LineBatch,
  MAX_LINE_BYTES,
  pastByteOrderMark,
  tooLong,
  type LineRange,
} from './line-batch.js';

/** Which records to read. */
type RecordRange = Omit<LineRange, 'isAligned' | 'limitBytes'>;

/**
 * Reads the records of one split, each of which ends at `delimiter` or at the end of the file. They
 * are what a search from the top of the file would find.
 *
 * A delimiter may overlap itself: of three LFs, only the first two are the delimiter "LF LF". So a
 * reader that starts in the middle can trust only a match that no earlier match overlaps. Each reader
 * but the first starts after the first such match at or past its `start`, and each stops after the
 * first at or past its `end`. Together they read each record once, wherever the splits start.
 *
 * @param bytesFrom - The file from an offset on. It is read only as far as needed.
 * @throws `BAD_RECORD` for a record past {@link MAX_LINE_BYTES} that is not to be skipped.
 */
export async function* readDelimited(
  bytesFrom: (offset: number) => AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  delimiter: Uint8Array,
  range: RecordRange,
): AsyncGenerator<LineBatch, void> {
  // Far enough back to see each match that reaches into the split.
  const from = Math.max(0, range.start - (delimiter.length - 1));
  const splitter = new RecordSplitter(delimiter, range, from);
  for await (const chunk of bytesFrom(from)) {
    for (let at = 0; at < chunk.length && !splitter.isDone; at += BATCH_BYTES)
      yield* splitter.push(chunk.subarray(at, at + BATCH_BYTES));
    if (splitter.isDone) return;
  }
  yield* splitter.finish();
}

class RecordSplitter {
  isDone = false;
  private readonly search: Search;
  private readonly maxLength: number;
  /** The offset of the record being read. */
  private recordOffset = 0;
  /** Whether that record is for the reader of a previous split. */
  private isInPreviousSplit: boolean;
  /** Its bytes from earlier chunks, unless it is to be left out. */
  private readonly held = new HeldLine();
  /** Where the latest match ends, whether or not it ended a record. */
  private lastMatchEnd = 0;

  constructor(
    private readonly delimiter: Uint8Array,
    private readonly range: RecordRange,
    /** The offset of the next chunk. */
    private position: number,
  ) {
    this.search = new Search(delimiter);
    this.maxLength = range.maxLength ?? Infinity;
    this.isInPreviousSplit = range.start > 0;
  }

  /** The records that end in `chunk`: one that began earlier, and then those that are entirely in it. */
  *push(chunk: Uint8Array): Generator<LineBatch, void> {
    const { range, position } = this;
    const batch = new LineBatch(chunk);
    for (let at = 0; !this.isDone && (at = this.search.nextMatchEnd(chunk, at)) >= 0;) {
      const matchStart = position + at - this.delimiter.length;
      const isCertain = matchStart >= this.lastMatchEnd;
      this.lastMatchEnd = position + at;
      const endsRecord = this.isInPreviousSplit
        ? isCertain && matchStart >= range.start
        : matchStart >= this.recordOffset;
      if (!endsRecord) continue;
      if (this.isInPreviousSplit) this.isInPreviousSplit = false;
      else if (this.recordOffset < position) yield* this.takeHeld(chunk, matchStart);
      else this.add(batch, this.recordOffset - position, matchStart - position);
      this.recordOffset = position + at;
      this.isDone = isCertain && matchStart >= range.end;
    }
    if (batch.starts.length > 0) yield batch;
    this.position += chunk.length;
    // The bytes after this may turn out to be a delimiter.
    const searchedEnd = this.position - this.search.matchedBytes;
    if (this.isInPreviousSplit) this.isDone = searchedEnd >= range.end;
    else if (!this.isDone)
      this.hold(chunk.subarray(Math.max(0, this.recordOffset - position)), searchedEnd);
  }

  /** The last record, if it has no delimiter. A byte order mark alone is not a record. */
  finish(): LineBatch[] {
    if (this.isInPreviousSplit) return [];
    const last = this.takeHeld(new Uint8Array(0), this.position);
    return last.filter(({ starts, ends }) => starts[0] !== ends[0]);
  }

  private hold(piece: Uint8Array, searchedEnd: number): void {
    if (this.isKept(searchedEnd - this.recordOffset)) this.held.add(piece);
    else this.held.clear();
  }

  /** The record that began before `chunk`, and ends at the offset `end`. */
  private takeHeld(chunk: Uint8Array, end: number): LineBatch[] {
    this.held.add(chunk.subarray(0, Math.max(0, end - this.position)));
    const batch = new LineBatch(this.held.take());
    this.add(batch, 0, end - this.recordOffset);
    return batch.starts.length > 0 ? [batch] : [];
  }

  private add(batch: LineBatch, start: number, end: number): void {
    if (!this.isKept(end - start)) return this.range.onSkip?.(this.recordOffset);
    batch.starts.push(this.recordOffset === 0 ? pastByteOrderMark(batch.bytes, start, end) : start);
    batch.ends.push(end);
    batch.offsets.push(this.recordOffset);
  }

  private isKept(sizeBytes: number): boolean {
    if (sizeBytes > this.maxLength) return false;
    if (sizeBytes > MAX_LINE_BYTES) throw tooLong(this.recordOffset);
    return true;
  }
}

/** Finds every match of a pattern in a stream, overlapping ones too, as Knuth, Morris and Pratt do. */
class Search {
  /** How much of the pattern the latest bytes match. It is never all of it. */
  matchedBytes = 0;
  /** For each count of matched bytes, how many still match when the next byte does not. */
  private readonly fallback = [0, 0];

  constructor(private readonly pattern: Uint8Array) {
    for (let i = 1; i < pattern.length; i++)
      this.fallback.push(this.step(this.fallback[i]!, pattern[i]!));
  }

  /** Where the next match ends in `chunk`, going on from `from`; or -1. */
  nextMatchEnd(chunk: Uint8Array, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      this.matchedBytes = this.step(this.matchedBytes, chunk[at]!);
      if (this.matchedBytes < this.pattern.length) continue;
      this.matchedBytes = this.fallback[this.matchedBytes]!;
      return at + 1;
    }
    return -1;
  }

  private step(matchedBytes: number, byte: number): number {
    let matched = matchedBytes;
    while (matched > 0 && this.pattern[matched] !== byte) matched = this.fallback[matched]!;
    return this.pattern[matched] === byte ? matched + 1 : 0;
  }
}
