import { compareBytes } from '../bytes.js';
import { byteDigit, signedDigit } from '../fast/digits.js';

/**
 * Orders serialised keys without decoding them, as Hadoop's interface of this name does.
 *
 * @example
 * ```ts
 * const descending: RawComparator = { compare: (...keys) => -writables.text.order.compare(...keys) };
 * ```
 *
 * @see [The shuffle](manual:shuffle)
 */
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
   * Optional, and what makes a radix sort possible: digit number `depth` of a key, from 0. A digit is
   * an integer from 0 to 2³¹ − 1, and has the bit of value 4 set unless it is the key's last. Comparing
   * two keys digit by digit must agree with `compare`, and only identical keys may be equal.
   */
  digit?(bytes: Uint8Array, start: number, end: number, depth: number): number;
}

/** Compares unsigned bytes, and puts a prefix before what it starts: the order of `sort` in the C locale. */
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

/** Big-endian signed integers of one width: byte order, with the sign bit inverted. */
export const signedOrder: RawComparator = {
  compare: (a, aStart, aEnd, b, bStart, bEnd) =>
    (a[aStart]! ^ 0x80) - (b[bStart]! ^ 0x80) || compareBytes(a, aStart, aEnd, b, bStart, bEnd),
  digit: signedDigit,
};

/** Decodes both keys for every comparison: it works for any codec, but is the slowest way. */
export function decodedOrder<T>(
  read: (bytes: Uint8Array, start: number, end: number) => T,
  compare: (a: T, b: T) => number,
): RawComparator {
  return {
    compare: (a, aStart, aEnd, b, bStart, bEnd) =>
      compare(read(a, aStart, aEnd), read(b, bStart, bEnd)),
  };
}
