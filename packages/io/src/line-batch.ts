/* What the readers of lines have in common. */
import { HowdahError } from '@howdah/contracts';

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** A batch this small is still in the processor's cache when it is used, and is cheap to garbage-collect. */
export const BATCH_BYTES = 256 * 1024;

/** The longest line that is ever held in memory: 64 MiB. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** Some whole lines, without their terminators. Line `i` is `bytes[starts[i]..ends[i])`. */
export class LineBatch {
  constructor(
    /** Must not be modified. */
    readonly bytes: Uint8Array,
    /** Where each line starts in `bytes`. */
    readonly starts: number[] = [],
    /** Where each line ends in `bytes`. */
    readonly ends: number[] = [],
    /** Where each line starts in the file. */
    readonly offsets: number[] = [],
  ) {}
}

/** The part of a file whose lines {@link readLines} returns. */
export interface LineRange {
  /** The offset in the file of the first byte given to the reader. */
  readonly start: number;
  /** The offset at which the next split starts. */
  readonly end: number;
  /** Whether `start` and `end` are known to be where lines start, so that no line crosses into another split. */
  readonly isAligned?: boolean;
  /** Lines longer than this are skipped, and never held whole. */
  readonly maxLength?: number;
  /** Longer lines that are not skipped are an error: {@link MAX_LINE_BYTES} by default. */
  readonly limitBytes?: number;
  /** Called with the offset of each skipped line. */
  readonly onSkip?: (offset: number) => void;
}

/** Where the first line of a file starts, once a byte order mark is left out. */
export function pastByteOrderMark(bytes: Uint8Array, start: number, end: number): number {
  const isMarked = BYTE_ORDER_MARK.every((byte, i) => bytes[start + i] === byte);
  return isMarked ? Math.min(start + BYTE_ORDER_MARK.length, end) : start;
}

/** The error for a line past {@link MAX_LINE_BYTES}. */
export function tooLong(offset: number): HowdahError {
  return new HowdahError(
    'BAD_RECORD',
    `The line at offset ${offset} is longer than the limit of 64 MiB. Break it up, or skip such ` +
      'lines with -D mapred.linerecordreader.maxlength=1000000.',
  );
}
