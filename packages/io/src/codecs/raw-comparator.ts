import { compareBytes } from '../bytes.js';

/** Orders serialised keys without decoding them. */
export interface RawComparator {
  /** Negative, zero or positive as `a` comes before, with or after `b`. */
  compare(
    a: Uint8Array,
    aStart: number,
    aEnd: number,
    b: Uint8Array,
    bStart: number,
    bEnd: number,
  ): number;
  /**
   * Optional, and what makes a radix sort possible: digit number `depth` of a key, made by
   * {@link byteDigit}. Comparing two keys digit by digit must agree with `compare`.
   */
  digit?(bytes: Uint8Array, start: number, end: number, depth: number): number;
}

/** The width of a digit: three bytes, and three bits that count the bytes left. */
export const DIGIT_BITS = 27;

/** Digit number `depth` of a range. The count puts `a` before `a\0`, and marks the last digit. */
export function byteDigit(bytes: Uint8Array, start: number, end: number, depth: number): number {
  const at = start + 3 * depth;
  const left = end - at;
  if (left > 3) return (bytes[at]! << 19) | (bytes[at + 1]! << 11) | (bytes[at + 2]! << 3) | 4;
  let digit = left;
  for (let i = 0; i < left; i++) digit |= bytes[at + i]! << (19 - 8 * i);
  return digit;
}

/** Whether no digit follows this one. Keys that agree up to their last digit are equal. */
export function isLastDigit(digit: number): boolean {
  return (digit & 4) === 0;
}

/** Unsigned bytes, a prefix first. */
export const byteOrder: RawComparator = { compare: compareBytes, digit: byteDigit };

/** As {@link byteOrder}, leaving out a header whose length `headerSize` tells. */
export function byteOrderAfter(
  headerSize: (bytes: Uint8Array, start: number) => number,
): RawComparator {
  return {
    compare: (a, aStart, aEnd, b, bStart, bEnd) =>
      compareBytes(
        a,
        aStart + headerSize(a, aStart),
        aEnd,
        b,
        bStart + headerSize(b, bStart),
        bEnd,
      ),
    digit: (bytes, start, end, depth) =>
      byteDigit(bytes, start + headerSize(bytes, start), end, depth),
  };
}

/** Big-endian signed integers of one width: byte order, with the sign bit turned over. */
export const signedOrder: RawComparator = {
  compare: (a, aStart, aEnd, b, bStart, bEnd) =>
    (a[aStart]! ^ 0x80) - (b[bStart]! ^ 0x80) || compareBytes(a, aStart, aEnd, b, bStart, bEnd),
  digit: (bytes, start, end, depth) =>
    byteDigit(bytes, start, end, depth) ^ (depth === 0 ? 1 << (DIGIT_BITS - 1) : 0),
};

/** Decodes both keys for every comparison: the way that always works, and the slowest. */
export function decodedOrder<T>(
  read: (bytes: Uint8Array, start: number, end: number) => T,
  compare: (a: T, b: T) => number,
): RawComparator {
  return {
    compare: (a, aStart, aEnd, b, bStart, bEnd) =>
      compare(read(a, aStart, aEnd), read(b, bStart, bEnd)),
  };
}
