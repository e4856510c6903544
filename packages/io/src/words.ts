/*
 * Loops that take four or eight bytes at a step. A `DataView` can read a word at any offset, but
 * making one costs as much as copying a record. So whoever holds a buffer keeps a view of it.
 */

/** From this length on, a native copy repays the cost of calling it. */
const NATIVE_COPY_BYTES = 512;
const HIGH_BITS = 0x80808080 | 0;
const LF = 0x0a;
const CR = 0x0d;
const AFTER_CR_IN_EACH_BYTE = 0x0e0e0e0e;

/** The same memory as `bytes`. */
export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Some bytes where they lie. Its owner moves it from record to record, so nobody else keeps it. */
export class ByteSlice {
  /** Where it starts. */
  start = 0;
  /** Where it ends. */
  end = 0;

  constructor(
    /** What holds it. */
    public bytes: Uint8Array = new Uint8Array(0),
    /** The same memory as `bytes`. */
    public view: DataView = viewOf(bytes),
  ) {}
}

/** Copies a range to a place that it does not overlap. */
export function copyWords(
  from: DataView,
  start: number,
  end: number,
  to: DataView,
  at: number,
): void {
  const length = end - start;
  if (length < 8) {
    for (let i = 0; i < length; i++) to.setUint8(at + i, from.getUint8(start + i));
  } else if (length < NATIVE_COPY_BYTES) {
    const last = length - 8;
    for (let i = 0; i < last; i += 8) copyEight(from, start + i, to, at + i);
    // The last eight may overlap those before them.
    copyEight(from, start + last, to, at + last);
  } else {
    copyNatively(from, start, length, to, at);
  }
}

/** A double is the widest thing that JavaScript moves at once. Only a NaN may lose its bits. */
function copyEight(from: DataView, start: number, to: DataView, at: number): void {
  const double = from.getFloat64(start, true);
  if (Number.isNaN(double)) {
    to.setInt32(at, from.getInt32(start));
    to.setInt32(at + 4, from.getInt32(start + 4));
  } else {
    to.setFloat64(at, double, true);
  }
}

function copyNatively(
  from: DataView,
  start: number,
  length: number,
  to: DataView,
  at: number,
): void {
  const source = new Uint8Array(from.buffer, from.byteOffset + start, length);
  new Uint8Array(to.buffer, to.byteOffset + at, length).set(source);
}

/** Whether the `length` bytes at `first` are the same as those at `second`. */
export function sameWords(view: DataView, first: number, second: number, length: number): boolean {
  let i = 0;
  for (; i + 4 <= length; i += 4)
    if (view.getInt32(first + i, true) !== view.getInt32(second + i, true)) return false;
  for (; i < length; i++) if (view.getUint8(first + i) !== view.getUint8(second + i)) return false;
  return true;
}

/** Orders two ranges as unsigned bytes, a prefix first. Big-endian words are in the same order. */
export function compareWords(
  a: DataView,
  aStart: number,
  aEnd: number,
  b: DataView,
  bStart: number,
  bEnd: number,
): number {
  const length = Math.min(aEnd - aStart, bEnd - bStart);
  if (length < 4) {
    for (let i = 0; i < length; i++) {
      const difference = a.getUint8(aStart + i) - b.getUint8(bStart + i);
      if (difference !== 0) return difference;
    }
  } else {
    for (let i = 0; i < length; i += 4) {
      // The last word may overlap the one before it.
      const at = Math.min(i, length - 4);
      const x = a.getUint32(aStart + at);
      const y = b.getUint32(bStart + at);
      if (x !== y) return x < y ? -1 : 1;
    }
  }
  return aEnd - aStart - (bEnd - bStart);
}

/** Where the first byte that is not ASCII lies in a range, or else the range's end. */
export function findNonAscii(view: DataView, start: number, end: number): number {
  let at = start;
  for (; at + 16 <= end; at += 16) {
    const first = view.getInt32(at, true) | view.getInt32(at + 4, true);
    const second = view.getInt32(at + 8, true) | view.getInt32(at + 12, true);
    if (((first | second) & HIGH_BITS) !== 0) break;
  }
  while (at < end && view.getInt8(at) >= 0) at++;
  return at;
}

/** Where the first LF or CR lies in a range, or else the range's end. */
export function findLineEnd(view: DataView, start: number, end: number): number {
  for (let at = start; at < end; at++) {
    for (; at + 4 < end; at += 4) {
      // The subtraction turns on the high bit of the first byte that is CR or less.
      const word = view.getInt32(at, true);
      const marks = (word - AFTER_CR_IN_EACH_BYTE) & ~word & HIGH_BITS;
      if (marks === 0) continue;
      at += (31 - Math.clz32(marks & -marks)) >> 3;
      break;
    }
    const byte = view.getUint8(at);
    if (byte === LF || byte === CR) return at;
  }
  return end;
}
