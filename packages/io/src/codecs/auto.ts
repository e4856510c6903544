import type { ByteWriter } from '../byte-writer.js';
import { hashBytes } from '../bytes.js';
import { readAuto, readAutoKey, Tag, writeAuto } from './auto-encoding.js';
import type { Codec } from './codec.js';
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
  read: readAuto,
  hash,
  order: byteOrder,
  print: (value, out) => print(value, out, autoValue),
};

function hash(bytes: Uint8Array, start: number, end: number): number {
  if (bytes[start] === Tag.Number || bytes[start] === Tag.BigInt) {
    const value = readAuto(bytes, start, end) as number | bigint;
    if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
    if (Number.isInteger(value)) return value | 0;
  }
  return hashBytes(bytes, start + 1, end);
}

/** Strings and bytes go out as they are, and the rest as JSON. */
function print(value: unknown, out: ByteWriter, codec: Codec<unknown>): void {
  if (typeof value === 'string') return out.writeUtf8(value);
  if (value instanceof Uint8Array) return out.writeBytes(value);
  if (typeof value === 'number') return out.writeUtf8(String(value));
  // Writing it and reading it back refuses what JSON would silently drop, and makes a key canonical.
  const start = out.length;
  codec.write(value, out);
  const stored = codec.read(out.bytes, start, out.length);
  out.length = start;
  out.writeUtf8(toJson(stored));
}

/** As `JSON.stringify`, but bigints keep every digit, NaN stays NaN, and bytes are arrays. */
export function toJson(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint8Array) return `[${value.join(',')}]`;
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${defined.map(([name, item]) => `${toJson(name)}:${toJson(item)}`).join(',')}}`;
}
