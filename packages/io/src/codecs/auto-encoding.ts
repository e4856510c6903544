/*
 * JavaScript's values as bytes whose unsigned order is the order of the values, so that sorting
 * never decodes them. Each is a tag and a body. Inside an array or an object, a string ends with a
 * zero byte, and a zero of its own is written 00 FF; on its own, it simply fills the rest.
 */
import { HowdahError } from '@howdah/contracts';
import { ByteWriter } from '../byte-writer.js';
import { cloneBytes } from '../fast/short-copies.js';
import { readUtf8 } from '../text.js';
import { cannotStore } from './codec.js';
import {
  orderedBigIntSize,
  readOrderedBigInt,
  readOrderedNumber,
  writeOrderedBigInt,
  writeOrderedNumber,
} from './ordered-numbers.js';
import { isPlainObject, objectInOrder, propertyNames } from './plain-objects.js';

/** The first byte of a value. Values of different types sort in this order. */
export const Tag = {
  End: 0,
  Null: 1,
  False: 2,
  True: 3,
  Number: 4,
  BigInt: 5,
  String: 6,
  Bytes: 7,
  Array: 8,
  Object: 9,
} as const;

const ESCAPE = 0xff;
const MAX_DEPTH = 256;
const STORABLE = 'use strings, numbers, bigints, booleans, null, bytes, arrays and plain objects';

/**
 * Adds a whole key or value. Nothing follows it, so a string needs no end, and a number no final zeros.
 * @param isKey - A key is made canonical, so that equal keys are equal bytes: its properties are
 *   sorted, and -0 becomes 0.
 */
export function writeAuto(value: unknown, out: ByteWriter, isKey: boolean): void {
  if (typeof value === 'string') writeString(value, out);
  else if (typeof value === 'number') writeNumber(value, out, isKey, true);
  else writeAny(value, out, isKey, 0);
}

function writeString(value: string, out: ByteWriter): void {
  out.writeByte(Tag.String);
  out.writeUtf8(value);
}

function writeNumber(value: number, out: ByteWriter, isKey: boolean, trim: boolean): void {
  out.writeByte(Tag.Number);
  writeOrderedNumber(isKey && value === 0 ? 0 : value, out, trim);
}

function writeAny(value: unknown, out: ByteWriter, isKey: boolean, depth: number): void {
  if (typeof value === 'string') {
    const start = out.length + 1;
    writeString(value, out);
    terminate(out, start);
  } else if (typeof value === 'number') {
    writeNumber(value, out, isKey, false);
  } else if (value instanceof Uint8Array) {
    out.writeByte(Tag.Bytes);
    out.writeBytes(value);
    if (depth > 0) terminate(out, out.length - value.length);
  } else if (typeof value === 'bigint') {
    out.writeByte(Tag.BigInt);
    writeOrderedBigInt(value, out);
  } else if (typeof value === 'boolean') {
    out.writeByte(value ? Tag.True : Tag.False);
  } else if (value === null) {
    out.writeByte(Tag.Null);
  } else {
    writeContainer(value, out, isKey, depth + 1);
  }
}

function writeContainer(value: unknown, out: ByteWriter, isKey: boolean, depth: number): void {
  if (depth > MAX_DEPTH) {
    throw cannotStore(value, `it contains itself, or is nested more than ${MAX_DEPTH} deep`);
  }
  if (Array.isArray(value)) {
    out.writeByte(Tag.Array);
    for (const item of value) writeAny(item, out, isKey, depth);
  } else if (isPlainObject(value)) {
    out.writeByte(Tag.Object);
    for (const name of isKey ? Object.keys(value).sort() : propertyNames(value)) {
      writeAny(name, out, isKey, depth);
      writeAny(value[name], out, isKey, depth);
    }
  } else {
    throw cannotStore(value, STORABLE);
  }
  out.writeByte(Tag.End);
}

/** Escapes the zeros written since `start`, and ends the string. */
function terminate(out: ByteWriter, start: number): void {
  let zero = start;
  while (zero < out.length && out.bytes[zero] !== 0) zero++;
  if (zero < out.length) {
    const rest = out.bytes.slice(zero, out.length);
    out.length = zero;
    for (const byte of rest) {
      out.writeByte(byte);
      if (byte === 0) out.writeByte(ESCAPE);
    }
  }
  out.writeByte(0);
}

/** The key that fills a range. Its properties were sorted, so they have no order worth keeping. */
export function readAutoKey(bytes: Uint8Array, start: number, end: number): unknown {
  const isContainer = bytes[start] === Tag.Array || bytes[start] === Tag.Object;
  return isContainer
    ? new NestedReader(bytes, start, end, Object.fromEntries).read()
    : readAuto(bytes, start, end);
}

/** The value that fills a range. */
export function readAuto(bytes: Uint8Array, start: number, end: number): unknown {
  switch (bytes[start]) {
    case Tag.String:
      return readUtf8(bytes, start + 1, end);
    case Tag.Number:
      return readOrderedNumber(bytes, start + 1, end);
    case Tag.Bytes:
      return cloneBytes(bytes, start + 1, end);
    default:
      return new NestedReader(bytes, start, end, objectInOrder).read();
  }
}

const unescaped = new ByteWriter();

/** Reads values that tell their own length, one after another. */
class NestedReader {
  constructor(
    private readonly bytes: Uint8Array,
    private at: number,
    private readonly end: number,
    private readonly objectOf: (entries: [string, unknown][]) => object,
  ) {}

  read(): unknown {
    const { bytes } = this;
    const tag = this.at < this.end ? bytes[this.at++] : undefined;
    const start = this.at;
    switch (tag) {
      case Tag.Null:
        return null;
      case Tag.False:
      case Tag.True:
        return tag === Tag.True;
      case Tag.Number:
        return readOrderedNumber(bytes, start, this.skip(8));
      case Tag.BigInt:
        return readOrderedBigInt(bytes, start, this.skip(orderedBigIntSize(bytes, start)));
      case Tag.String:
        return readUtf8(this.unescape().bytes, 0, unescaped.length);
      case Tag.Bytes:
        return cloneBytes(this.unescape().bytes, 0, unescaped.length);
      case Tag.Array:
        return this.untilEnd(() => this.read());
      case Tag.Object:
        return this.objectOf(this.untilEnd(() => [this.read() as string, this.read()]));
      default:
        throw notAValue();
    }
  }

  /** Moves on by `count` bytes, and returns the new place. */
  private skip(count: number): number {
    if (this.at + count > this.end) throw notAValue();
    return (this.at += count);
  }

  private untilEnd<T>(readItem: () => T): T[] {
    const items: T[] = [];
    while (this.bytes[this.at] !== Tag.End) items.push(readItem());
    this.skip(1);
    return items;
  }

  private unescape(): ByteWriter {
    unescaped.length = 0;
    while (this.at < this.end) {
      const byte = this.bytes[this.at++]!;
      if (byte === 0 && this.bytes[this.at] !== ESCAPE) break;
      if (byte === 0) this.at++;
      unescaped.writeByte(byte);
    }
    return unescaped;
  }
}

function notAValue(): HowdahError {
  return new HowdahError('CORRUPT_DATA', 'These bytes are not a value that Howdah stored.');
}
