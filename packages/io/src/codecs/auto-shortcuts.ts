/*
 * Most keys and values are short words and small counts. These handle them with one check for room
 * and no call, and decline anything else. What they give is what the long way would.
 */
import type { ByteWriter } from '../byte-writer.js';
import { MAX_SHORT_LENGTH, tryAscii } from '../short-ascii.js';

/** The integers whose doubles have a low word of zero. */
const SMALL_MASK = 2 ** 21 - 1;
const SIGN = 1 << 31;
/** A double's high word is a sign, 11 bits of exponent, and these bits of its fraction. */
const FRACTION_BITS = 20;
const BIAS = 1023;
/** A double leaves this bit out. */
const LEADING_ONE = 1 << FRACTION_BITS;

/** Adds `tag` and `text`, if that is short and ASCII, and tells whether it did. */
export function tryShortAscii(tag: number, text: string, out: ByteWriter): boolean {
  const { view, length: start } = out;
  const end = start + 1 + text.length;
  if (text.length > MAX_SHORT_LENGTH || end > out.bytes.length) return false;
  view.setUint8(start, tag);
  if (!tryAscii(text, view, start + 1)) return false;
  out.length = end;
  return true;
}

/** Adds `tag` and `value`, if that is a small positive integer, and tells whether it did. */
export function trySmallInteger(tag: number, value: number, out: ByteWriter): boolean {
  const { view, length: start } = out;
  const small = value & SMALL_MASK;
  if (small !== value || small === 0 || start + 5 > out.bytes.length) return false;
  const exponent = 31 - Math.clz32(small);
  const fraction = (small << (FRACTION_BITS - exponent)) ^ LEADING_ONE;
  const high = SIGN | ((BIAS + exponent) << FRACTION_BITS) | fraction;
  view.setUint8(start, tag);
  view.setInt32(start + 1, high);
  out.length = start + 5 - ((31 - Math.clz32(high & -high)) >> 3);
  return true;
}

/** The number that fills a range, if it is a small positive integer, or else 0. */
export function readSmallInteger(bytes: Uint8Array, start: number, end: number): number {
  if (end - start > 4) return 0;
  let high = SIGN;
  for (let i = 0; start + i < end; i++) high ^= bytes[start + i]! << (24 - 8 * i);
  const exponent = (high >> FRACTION_BITS) - BIAS;
  if (exponent < 0 || exponent > FRACTION_BITS) return 0;
  const scaled = LEADING_ONE | (high & (LEADING_ONE - 1));
  const small = scaled >> (FRACTION_BITS - exponent);
  return small << (FRACTION_BITS - exponent) === scaled ? small : 0;
}
