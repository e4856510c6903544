/*
 * Prints a stored container as JSON without decoding it. It declines the few that hold bytes, a bigint, an
 * unusual number or an unusual name. A test holds it to `toJson`, which prints those.
 * Without it, the benchmark's `stripes` takes 9% longer.
 */
import type { ByteWriter } from '../byte-writer.js';
import { ESCAPE, NUMBER_BYTES, Tag } from '../codecs/auto-encoding.js';
import { readOrderedNumber } from '../codecs/ordered-numbers.js';

/** In place of the end of an item: it is one that only `toJson` can print. */
const DECLINED = -1;

const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
/** How JSON writes each character up to the backslash. */
const ESCAPED = Array.from({ length: BACKSLASH + 1 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code)).slice(1, -1),
);

/** Adds the JSON of the container that `writeAuto` has put in `stored`, and tells whether it could. */
export function tryPrintStored(stored: ByteWriter, isKey: boolean, out: ByteWriter): boolean {
  const { length } = out;
  if (printItem(stored, 0, isKey, out) !== DECLINED) return true;
  out.length = length;
  return false;
}

/** Each of these functions returns where the item at `at` ends. */
function printItem(stored: ByteWriter, at: number, isKey: boolean, out: ByteWriter): number {
  const { bytes } = stored;
  switch (bytes[at]) {
    case Tag.String:
      return printString(stored, at + 1, out);
    case Tag.Number:
      return printUsual(
        readOrderedNumber(bytes, at + 1, at + 1 + NUMBER_BYTES),
        at + 1 + NUMBER_BYTES,
        out,
      );
    case Tag.Null:
    case Tag.False:
    case Tag.True:
      out.writeUtf8(bytes[at] === Tag.Null ? 'null' : String(bytes[at] === Tag.True));
      return at + 1;
    case Tag.Array:
    case Tag.Set:
      return printList(stored, at + 1, isKey, out);
    case Tag.Object:
    case Tag.Map:
      return printEntries(stored, at, isKey, out);
    default:
      return DECLINED;
  }
}

function printList(stored: ByteWriter, start: number, isKey: boolean, out: ByteWriter): number {
  out.writeByte(OPEN_ARRAY);
  let at = start;
  while (stored.bytes[at] !== Tag.End) {
    if (at > start) out.writeByte(COMMA);
    at = printItem(stored, at, isKey, out);
    if (at === DECLINED) return DECLINED;
  }
  out.writeByte(CLOSE_ARRAY);
  return at + 1;
}

function printEntries(stored: ByteWriter, tagAt: number, isKey: boolean, out: ByteWriter): number {
  const { bytes } = stored;
  // A key is printed as JavaScript lists it, with names such as "2021" first.
  const movesIntegers = isKey && bytes[tagAt] === Tag.Object;
  out.writeByte(OPEN_OBJECT);
  let at = tagAt + 1;
  while (bytes[at] !== Tag.End) {
    if (bytes[at] !== Tag.String) return DECLINED;
    if (movesIntegers && bytes[at + 1]! >= ZERO && bytes[at + 1]! <= NINE) return DECLINED;
    if (at > tagAt + 1) out.writeByte(COMMA);
    at = printString(stored, at + 1, out);
    out.writeByte(COLON);
    const isShort = bytes[tagAt] === Tag.Map && bytes[at] === Tag.Number;
    at = isShort ? printShortNumber(bytes, at + 1, out) : printItem(stored, at, isKey, out);
    if (at === DECLINED) return DECLINED;
  }
  out.writeByte(CLOSE_OBJECT);
  return at + 1;
}

const unescaped = new Uint8Array(NUMBER_BYTES);

/** A number that is an item of a `Map`, and so ends as a string does. */
function printShortNumber(bytes: Uint8Array, start: number, out: ByteWriter): number {
  let at = start;
  let length = 0;
  for (let byte; (byte = bytes[at++]!) !== 0 || bytes[at++] === ESCAPE;) unescaped[length++] = byte;
  return printUsual(readOrderedNumber(unescaped, 0, length), at - 1, out);
}

/** Text and JSON Lines differ on NaN, on -0 and on very large numbers. */
function printUsual(number: number, end: number, out: ByteWriter): number {
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER) || Object.is(number, -0)) return DECLINED;
  printNumber(number, out);
  return end;
}

function printString(stored: ByteWriter, start: number, out: ByteWriter): number {
  const { bytes } = stored;
  out.writeByte(QUOTE);
  for (let at = start; ;) {
    at = copyUnescaped(stored, at, out);
    const byte = bytes[at++]!;
    if (byte === 0 && bytes[at++] !== ESCAPE) {
      out.writeByte(QUOTE);
      return at - 1;
    }
    out.writeUtf8(ESCAPED[byte]!);
  }
}

/** Copies bytes until one needs an escape, and returns where that is. */
function copyUnescaped({ bytes, length }: ByteWriter, start: number, out: ByteWriter): number {
  out.reserve(length - start);
  const to = out.bytes;
  let end = out.length;
  let at = start;
  for (let byte; (byte = bytes[at]!) >= SPACE && byte !== QUOTE && byte !== BACKSLASH; at++)
    to[end++] = byte;
  out.length = end;
  return at;
}

/** Adds a number as JavaScript prints it. */
export function printNumber(value: number, out: ByteWriter): void {
  if (value >= 0 && value <= 9 && Number.isInteger(value)) out.writeByte(ZERO + value);
  else out.writeUtf8(String(value));
}
