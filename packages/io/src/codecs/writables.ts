import type { ByteWriter } from '../byte-writer.js';
import { hashBytes, readInt32 } from '../bytes.js';
import { cloneBytes } from '../fast/short-copies.js';
import { readUtf8 } from '../text.js';
import { readVInt, readVLong, vintSize, writeVInt, writeVLong } from '../vint.js';
import { cannotStore, type Codec } from './codec.js';
import { javaDoubleText, javaFloatText } from './java-numbers.js';
import { byteOrder, byteOrderAfter, decodedOrder, signedOrder } from './raw-comparator.js';

const PACKAGE = 'org.apache.hadoop.io';
const word = new DataView(new ArrayBuffer(8));

const textBytes: Codec<Uint8Array> = {
  className: `${PACKAGE}.Text`,
  write(value, out) {
    writeVInt(asBytes(value).length, out);
    out.writeBytes(value);
  },
  read: (bytes, start, end) => cloneBytes(bytes, start + vintSize(bytes, start), end),
  hash: (bytes, start, end) => hashBytes(bytes, start + vintSize(bytes, start), end),
  order: byteOrderAfter(vintSize),
  print: (value, out) => out.writeBytes(asBytes(value)),
};

const text: Codec<string> = {
  ...textBytes,
  write(value, out) {
    // The length comes first but is known last. One byte is left for it, which is mostly enough.
    const start = out.length;
    out.writeByte(0);
    text.print(value, out);
    const length = out.length - start - 1;
    if (length <= 127) {
      out.bytes[start] = length;
    } else {
      const body = out.bytes.slice(start + 1, out.length);
      out.length = start;
      textBytes.write(body, out);
    }
  },
  read: (bytes, start, end) => readUtf8(bytes, start + vintSize(bytes, start), end),
  print(value, out) {
    if (typeof value !== 'string') throw cannotStore(value, 'the codec takes a string');
    out.writeUtf8(value);
  },
};

const bytes: Codec<Uint8Array> = {
  className: `${PACKAGE}.BytesWritable`,
  write(value, out) {
    out.writeInt32(asBytes(value).length);
    out.writeBytes(value);
  },
  read: (bytes, start, end) => cloneBytes(bytes, start + 4, end),
  hash: (bytes, start, end) => hashBytes(bytes, start + 4, end),
  order: byteOrderAfter(() => 4),
  print: (value, out) =>
    out.writeUtf8(
      Array.from(asBytes(value), (byte) => byte.toString(16).padStart(2, '0')).join(' '),
    ),
};

const int: Codec<number> = {
  className: `${PACKAGE}.IntWritable`,
  write: (value, out) => out.writeInt32(asInt(value)),
  read: readInt32,
  hash: readInt32,
  order: signedOrder,
  print: (value, out) => out.writeUtf8(String(asInt(value))),
};

const long: Codec<bigint> = {
  className: `${PACKAGE}.LongWritable`,
  write(value, out) {
    word.setBigInt64(0, asLong(value));
    writeWord(out);
  },
  read: (bytes, start) => readWord(bytes, start).getBigInt64(0),
  hash: (bytes, start) => readInt32(bytes, start + 4),
  order: signedOrder,
  print: (value, out) => out.writeUtf8(String(asLong(value))),
};

const vint: Codec<number> = {
  ...int,
  className: `${PACKAGE}.VIntWritable`,
  write: (value, out) => writeVInt(asInt(value), out),
  read: readVInt,
  hash: readVInt,
  order: decodedOrder(readVInt, (a, b) => a - b),
};

const vlong: Codec<bigint> = {
  ...long,
  className: `${PACKAGE}.VLongWritable`,
  write: (value, out) => writeVLong(asLong(value), out),
  read: readVLong,
  hash: (bytes, start) => Number(BigInt.asIntN(32, readVLong(bytes, start))),
  order: decodedOrder(readVLong, (a, b) => Number(a - b)),
};

const float: Codec<number> = {
  className: `${PACKAGE}.FloatWritable`,
  write(value, out) {
    word.setFloat32(0, asNumber(value));
    out.writeInt32(word.getInt32(0));
  },
  read: readFloat,
  hash: readInt32,
  order: decodedOrder(readFloat, compareFloats),
  print: (value, out) => out.writeUtf8(javaFloatText(asNumber(value))),
};

const double: Codec<number> = {
  className: `${PACKAGE}.DoubleWritable`,
  write(value, out) {
    word.setFloat64(0, asNumber(value));
    writeWord(out);
  },
  read: readDouble,
  hash: long.hash,
  order: decodedOrder(readDouble, compareFloats),
  print: (value, out) => out.writeUtf8(javaDoubleText(asNumber(value))),
};

const boolean: Codec<boolean> = {
  className: `${PACKAGE}.BooleanWritable`,
  write: (value, out) => out.writeByte(asBoolean(value) ? 1 : 0),
  read: (bytes, start) => bytes[start] !== 0,
  hash: (bytes, start) => (bytes[start] === 0 ? 1 : 0),
  order: byteOrder,
  print: (value, out) => out.writeUtf8(String(asBoolean(value))),
};

const nothing: Codec<null> = {
  className: `${PACKAGE}.NullWritable`,
  write(value) {
    if (value !== null) throw cannotStore(value, 'the codec takes only null');
  },
  read: () => null,
  hash: () => 0,
  order: byteOrder,
  print: (value, out) => nothing.write(value, out),
};

/**
 * Codecs with the exact bytes, hashes, order and text of Hadoop's Writables.
 *
 * @example
 * ```ts
 * const out = new ByteWriter();
 * writables.int.write(258, out);
 * out.written(); // Uint8Array [0, 0, 1, 2]
 * writables.int.read(out.bytes, 0, out.length); // 258
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export const writables = {
  /** `Text`, as a string. */
  text,
  /** `Text`, as bytes that need not be UTF-8. */
  textBytes,
  /** `BytesWritable`. */
  bytes,
  /** `IntWritable`. */
  int,
  /** `LongWritable`, as a `bigint`. */
  long,
  /** `VIntWritable`. */
  vint,
  /** `VLongWritable`, as a `bigint`. */
  vlong,
  /** `FloatWritable`. A number is rounded to 32 bits, as by a Java cast. */
  float,
  /** `DoubleWritable`. */
  double,
  /** `BooleanWritable`. */
  boolean,
  /** `NullWritable`. */
  null: nothing,
} as const;

function writeWord(out: ByteWriter): void {
  out.writeInt32(word.getInt32(0));
  out.writeInt32(word.getInt32(4));
}

function readWord(bytes: Uint8Array, start: number): DataView {
  word.setInt32(0, readInt32(bytes, start));
  word.setInt32(4, readInt32(bytes, start + 4));
  return word;
}

function readFloat(bytes: Uint8Array, start: number): number {
  word.setInt32(0, readInt32(bytes, start));
  return word.getFloat32(0);
}

function readDouble(bytes: Uint8Array, start: number): number {
  return readWord(bytes, start).getFloat64(0);
}

/** Java's `Double.compare`: -0 before 0, and NaN after everything. */
function compareFloats(a: number, b: number): number {
  if (Object.is(a, b)) return 0;
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) ? 1 : -1;
  return a < b || (a === b && Object.is(a, -0)) ? -1 : 1;
}

function asBytes(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw cannotStore(value, 'the codec takes a Uint8Array');
}

function asInt(value: unknown): number {
  if (typeof value === 'number' && (value | 0) === value) return value | 0;
  throw cannotStore(value, 'the codec takes a whole number that fits in 32 bits');
}

function asLong(value: unknown): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value === 'bigint' && BigInt.asIntN(64, value) === value) return value;
  throw cannotStore(value, 'the codec takes a bigint that fits in 64 bits');
}

function asNumber(value: unknown): number {
  if (typeof value === 'number') return Number.isNaN(value) ? NaN : value;
  throw cannotStore(value, 'the codec takes a number');
}

function asBoolean(value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw cannotStore(value, 'the codec takes a boolean');
}
