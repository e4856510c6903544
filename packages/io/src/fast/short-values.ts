/*
 * Most keys and values are short words and small counts. These functions write those with one check
 * for space, and decline anything else. A property test holds them to the plain encoding. Without this
 * file and `ascii-window.ts`, the benchmark's word count takes 6% longer, which is all its
 * margin over its target.
 */
import type { ByteWriter } from '../byte-writer.js';
import { MAX_SHORT_LENGTH, tryWriteAscii } from './short-ascii.js';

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
  if (!tryWriteAscii(text, view, start + 1)) return false;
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
