/* Writes the encoding of auto-encoding.ts. */
import type { ByteWriter } from '../byte-writer.js';
import { tryWriteCounts } from '../fast/count-writer.js';
import { MAX_SHORT_LENGTH, MAX_UNIT_BYTES, tryWriteShort } from '../fast/short-text.js';
import { sortRanges } from '../fast/sort-ranges.js';
import { tryWriteCount, tryWriteWords } from '../fast/usual-shapes.js';
import { ESCAPE, Tag } from './auto-encoding.js';
import { cannotStore } from './codec.js';
import { writeOrderedBigInt, writeOrderedNumber } from './ordered-numbers.js';
import { isPlainObject, propertyNames } from './plain-objects.js';

const MAX_DEPTH = 256;
const STORABLE =
  'use strings, numbers, bigints, booleans, null, bytes, arrays, plain objects, Map and Set';

/**
 * Adds a whole key or value. Nothing follows it, so a string needs no end, and a number no final zeros.
 * @param isKey - A key is made canonical, so that equal keys are equal bytes: its properties are
 *   sorted, and -0 becomes 0.
 */
export function writeAuto(value: unknown, out: ByteWriter, isKey: boolean): void {
  if (typeof value === 'number' && tryWriteCount(value, out)) return;
  if (Array.isArray(value) && tryWriteWords(value, out)) return;
  if (isMap(value) && !isKey && tryWriteCounts(value, out, writeCountEntry)) return;
  if (typeof value === 'string') writeString(value, out);
  else if (typeof value === 'number') writeNumber(value, out, isKey, true);
  else writeOther(value, out, isKey, 0);
}

function writeItem(value: unknown, out: ByteWriter, isKey: boolean, depth: number): void {
  if (typeof value === 'string') writeTerminatedString(value, out);
  else if (typeof value === 'number') writeNumber(value, out, isKey, false);
  else writeOther(value, out, isKey, depth);
}

function writeString(value: string, out: ByteWriter): void {
  out.writeByte(Tag.String);
  out.writeUtf8(value);
}

function writeTerminatedString(value: string, out: ByteWriter): void {
  const start = out.length + 1;
  out.reserve(MAX_UNIT_BYTES * MAX_SHORT_LENGTH + 2);
  const end = value.length <= MAX_SHORT_LENGTH ? tryWriteShort(value, out.bytes, start) : -1;
  if (end >= 0) {
    out.bytes[start - 1] = Tag.String;
    out.bytes[end] = 0;
    out.length = end + 1;
  } else {
    writeString(value, out);
    terminate(out, start);
  }
}

function writeNumber(value: number, out: ByteWriter, isKey: boolean, trim: boolean): void {
  out.writeByte(Tag.Number);
  writeOrderedNumber(isKey && value === 0 ? 0 : value, out, trim);
}

function writeOther(value: unknown, out: ByteWriter, isKey: boolean, depth: number): void {
  if (value === null) {
    out.writeByte(Tag.Null);
  } else if (typeof value === 'boolean') {
    out.writeByte(value ? Tag.True : Tag.False);
  } else if (typeof value === 'bigint') {
    out.writeByte(Tag.BigInt);
    writeOrderedBigInt(value, out);
  } else if (value instanceof Uint8Array) {
    out.writeByte(Tag.Bytes);
    out.writeBytes(value);
    if (depth > 0) terminate(out, out.length - value.length);
  } else {
    writeContainer(value, out, isKey, depth + 1);
  }
}

function writeContainer(value: unknown, out: ByteWriter, isKey: boolean, depth: number): void {
  if (depth > MAX_DEPTH) {
    throw cannotStore(value, `it contains itself, or is nested more than ${MAX_DEPTH} deep`);
  }
  if (Array.isArray(value)) writeArray(value, out, isKey, depth);
  else if (isMap(value)) writeMap(value, out, isKey, depth);
  else if (isSet(value)) writeSet(value, out, isKey, depth);
  else if (isPlainObject(value)) writeObject(value, out, isKey, depth);
  else throw cannotStore(value, STORABLE);
  out.writeByte(Tag.End);
}

/** A subclass would come back without its methods. */
function isMap(value: unknown): value is Map<unknown, unknown> {
  return value instanceof Map && value.constructor === Map;
}

function isSet(value: unknown): value is Set<unknown> {
  return value instanceof Set && value.constructor === Set;
}

function writeArray(array: unknown[], out: ByteWriter, isKey: boolean, depth: number): void {
  out.writeByte(Tag.Array);
  for (let i = 0; i < array.length; i++) writeItem(array[i], out, isKey, depth);
}

function writeObject(
  object: Record<string, unknown>,
  out: ByteWriter,
  isKey: boolean,
  depth: number,
): void {
  out.writeByte(Tag.Object);
  for (const name of isKey ? Object.keys(object).sort() : propertyNames(object)) {
    writeTerminatedString(name, out);
    writeItem(object[name], out, isKey, depth);
  }
}

/** Its entries are sorted, so that the order in which they were added makes no difference. */
function writeMap(
  map: Map<unknown, unknown>,
  out: ByteWriter,
  isKey: boolean,
  depth: number,
): void {
  out.writeByte(Tag.Map);
  const bounds = [out.length];
  for (const entry of map) {
    writeEntry(entry[0], entry[1], out, isKey, depth);
    bounds.push(out.length);
  }
  sortRanges(out, bounds);
}

function writeEntry(
  name: unknown,
  value: unknown,
  out: ByteWriter,
  isKey: boolean,
  depth: number,
): void {
  writeItem(name, out, isKey, depth);
  if (typeof value !== 'number') return writeItem(value, out, isKey, depth);
  const start = out.length + 1;
  writeNumber(value, out, isKey, true);
  terminate(out, start);
}

function writeCountEntry(word: string, count: number, out: ByteWriter): void {
  writeEntry(word, count, out, false, 1);
}

function writeSet(set: Set<unknown>, out: ByteWriter, isKey: boolean, depth: number): void {
  out.writeByte(Tag.Set);
  const bounds = [out.length];
  for (const member of set) {
    writeItem(member, out, isKey, depth);
    bounds.push(out.length);
  }
  sortRanges(out, bounds);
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
