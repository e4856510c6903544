/*
 * Most keys and values are short words and small counts. These write them with one check for room
 * and no call, and decline anything else. What they write is what the long way would.
 */
import type { ByteWriter } from '../byte-writer.js';

const MAX_SHORT_LENGTH = 32;
/** The integers whose doubles have a low word of zero. */
const SMALL_MASK = 2 ** 21 - 1;
const SIGN = 1 << 31;

/** Adds `tag` and `text`, if that is short and ASCII, and tells whether it did. */
export function tryShortAscii(tag: number, text: string, out: ByteWriter): boolean {
  const { bytes, length: start } = out;
  const end = start + 1 + text.length;
  if (text.length > MAX_SHORT_LENGTH || end > bytes.length) return false;
  let allBits = 0;
  for (let i = 0; i < text.length; i++) allBits |= bytes[start + 1 + i] = text.charCodeAt(i);
  if (allBits > 0x7f) return false;
  bytes[start] = tag;
  out.length = end;
  return true;
}

/** Adds `tag` and `value`, if that is a small positive integer, and tells whether it did. */
export function trySmallInteger(tag: number, value: number, out: ByteWriter): boolean {
  const { view, length: start } = out;
  const small = value & SMALL_MASK;
  if (small !== value || small === 0 || start + 5 > out.bytes.length) return false;
  const exponent = 31 - Math.clz32(small);
  // The leading one, which a double leaves out, adds itself to the exponent's bias of 1023.
  const high = (((1022 + exponent) << 20) + (small << (20 - exponent))) | SIGN;
  view.setUint8(start, tag);
  view.setInt32(start + 1, high);
  out.length = start + 5 - ((31 - Math.clz32(high & -high)) >> 3);
  return true;
}
