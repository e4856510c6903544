import { ByteWriter } from '../byte-writer.js';
import { hashBytes } from '../bytes.js';
import { tryPrintFlat } from '../fast/flat-json.js';
import { printNumber, tryPrintStored } from '../fast/stored-json.js';
import { LARGE_BYTES } from '../large-buffers.js';
import { Tag } from './auto-encoding.js';
import { readAutoKey, readAutoValue } from './auto-reader.js';
import { writeAuto } from './auto-writer.js';
import type { Codec } from './codec.js';
import { toJson } from './json.js';
import { byteOrder } from './raw-comparator.js';

/**
 * The codec of keys when a job declares none. Strings and bytes hash and sort as `Text`, integers
 * hash as `LongWritable`, numbers sort by value, and arrays element by element.
 */
export const autoKey: Codec<unknown> = {
  className: 'howdah.io.AutoKey',
  write: (key, out) => writeAuto(key, out, true),
  read: readAutoKey,
  hash,
  order: byteOrder,
  print: (value, out) => print(value, out, autoKey),
};

/** The codec of values when a job declares none. It keeps -0, and the order of properties. */
export const autoValue: Codec<unknown> = {
  className: 'howdah.io.AutoValue',
  write: (value, out) => writeAuto(value, out, false),
  read: readAutoValue,
  hash,
  order: byteOrder,
  print: (value, out) => print(value, out, autoValue),
};

function hash(bytes: Uint8Array, start: number, end: number): number {
  if (bytes[start] === Tag.Number || bytes[start] === Tag.BigInt) {
    const value = readAutoKey(bytes, start, end) as number | bigint;
    if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
    if (Number.isInteger(value)) return value | 0;
  }
  return hashBytes(bytes, start + 1, end);
}

let stored = new ByteWriter();

/** Strings and bytes go out as they are, and the rest as JSON. */
function print(value: unknown, out: ByteWriter, codec: Codec<unknown>): void {
  if (typeof value === 'string') return out.writeUtf8(value);
  if (typeof value === 'number') return printNumber(value, out);
  if (value instanceof Uint8Array) return out.writeBytes(value);
  if (Array.isArray(value) && tryPrintFlat(value, out)) return;
  // Storing it first refuses what JSON would silently drop, and puts keys and entries in order.
  stored.length = 0;
  codec.write(value, stored);
  if (!tryPrintStored(stored, codec === autoKey, out))
    out.writeUtf8(toJson(codec.read(stored.bytes, 0, stored.length)));
  if (stored.length >= LARGE_BYTES) stored = new ByteWriter();
}
