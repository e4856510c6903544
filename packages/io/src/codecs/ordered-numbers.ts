/* Numbers and bigints as bytes whose unsigned order is their order by value. */
import type { ByteWriter } from '../byte-writer.js';
import { readInt32 } from '../bytes.js';

const SIGN = 1 << 31;
const word = new DataView(new ArrayBuffer(8));

/**
 * Adds eight bytes: IEEE 754, with the sign bit set for positive numbers and every bit inverted
 * for negative ones. With `trim`, final zeros are left off, so that a small integer takes two.
 */
export function writeOrderedNumber(value: number, out: ByteWriter, trim: boolean): void {
  word.setFloat64(0, Number.isNaN(value) ? NaN : value);
  const flip = word.getInt32(0) >> 31;
  const high = word.getInt32(0) ^ (flip | SIGN);
  const low = word.getInt32(4) ^ flip;
  if (trim && low === 0) return writeTrimmed(high, out);
  out.writeInt32(high);
  out.writeInt32(low);
}

function writeTrimmed(high: number, out: ByteWriter): void {
  out.writeInt32(high);
  const finalZeroBits = 32 - Math.clz32(~high & (high - 1));
  out.length -= finalZeroBits >> 3;
}

/** The number that fills a range. */
export function readOrderedNumber(bytes: Uint8Array, start: number, end: number): number {
  const isWhole = end - start === 8;
  const high = isWhole ? readInt32(bytes, start) : readTrimmed(bytes, start, end);
  const low = isWhole ? readInt32(bytes, start + 4) : 0;
  const flip = ~high >> 31;
  word.setInt32(0, high ^ (flip | SIGN));
  word.setInt32(4, low ^ flip);
  return word.getFloat64(0);
}

function readTrimmed(bytes: Uint8Array, start: number, end: number): number {
  let high = 0;
  for (let i = 0; i < 4 && start + i < end; i++) high |= bytes[start + i]! << (24 - 8 * i);
  return high;
}

/** Adds a signed length and then the magnitude, inverted for a negative number. */
export function writeOrderedBigInt(value: bigint, out: ByteWriter): void {
  const isNegative = value < 0n;
  const hex = (isNegative ? -value : value).toString(16);
  const length = Math.ceil(hex.length / 2);
  const pairs = hex.padStart(2 * length, '0');
  out.writeInt32((isNegative ? -length : length) ^ SIGN);
  for (let i = 0; i < pairs.length; i += 2) {
    out.writeByte(parseInt(pairs.slice(i, i + 2), 16) ^ (isNegative ? 0xff : 0));
  }
}

/** The length of the bigint at `start`. */
export function orderedBigIntSize(bytes: Uint8Array, start: number): number {
  return 4 + Math.abs(readInt32(bytes, start) ^ SIGN);
}

/** The bigint that fills a range. */
export function readOrderedBigInt(bytes: Uint8Array, start: number, end: number): bigint {
  const isNegative = bytes[start]! < 0x80;
  let hex = '0x';
  for (let i = start + 4; i < end; i++) {
    hex += (bytes[i]! ^ (isNegative ? 0xff : 0)).toString(16).padStart(2, '0');
  }
  return isNegative ? -BigInt(hex) : BigInt(hex);
}
