/*
 * Jobs that count emit a small number, millions of times, and often with an array of words as its key.
 * These functions write such a value in one step. A test holds them to the general writer. Without them and
 * `flat-json.ts`, the benchmark's `pairs` takes 4% longer.
 */
import type { ByteWriter } from '../byte-writer.js';
import { Tag } from '../codecs/auto-encoding.js';
import { MAX_SHORT_LENGTH, MAX_UNIT_BYTES, tryWriteShort } from './short-text.js';

const MAX_WORDS = 16;
/** Up to this, a whole number has no bit set after its first two bytes. */
const MAX_COUNT = 31;

/** Whether a number is one from 1 to 31. */
export function isCount(value: number): boolean {
  return (value & MAX_COUNT) === value && value !== 0;
}

/** A count's sign bit, exponent, and four bits after the highest one, as in `writeOrderedNumber`. */
export function countBits(count: number): number {
  const highest = 31 - Math.clz32(count);
  return 0x8000 | ((1023 + highest) << 4) | ((count << (4 - highest)) & 0xf);
}

/** Adds a whole key or value if it is a count, and tells whether it is. */
export function tryWriteCount(value: number, out: ByteWriter): boolean {
  if (!isCount(value)) return false;
  const bits = countBits(value);
  out.reserve(3);
  const { bytes, length } = out;
  bytes[length] = Tag.Number;
  bytes[length + 1] = bits >> 8;
  bytes[length + 2] = bits;
  out.length = length + ((bits & 0xff) === 0 ? 2 : 3);
  return true;
}

/**
 * Adds an array if it holds only strings that `tryWriteShort` can write, and tells whether it does. If not, the
 * general writer adds no fewer bytes than this has, so no wrong byte is left behind them.
 */
export function tryWriteWords(array: readonly unknown[], out: ByteWriter): boolean {
  if (array.length > MAX_WORDS) return false;
  out.reserve(2 + array.length * (MAX_UNIT_BYTES * MAX_SHORT_LENGTH + 2));
  const { bytes } = out;
  let at = out.length;
  bytes[at++] = Tag.Array;
  for (let i = 0; i < array.length; i++) {
    const word = array[i];
    if (typeof word !== 'string' || word.length > MAX_SHORT_LENGTH) return false;
    bytes[at++] = Tag.String;
    at = tryWriteShort(word, bytes, at);
    if (at < 0) return false;
    bytes[at++] = 0;
  }
  bytes[at++] = Tag.End;
  out.length = at;
  return true;
}
