/*
 * A copy that takes eight bytes at a step. Without it, the benchmark's sort takes 15% longer. A
 * `DataView` can read a word at any offset, but making one costs as much as copying a record. So the
 * owner of a buffer keeps a view of it.
 */

/** From this length on, a native copy is faster, despite the cost of the call. */
const NATIVE_COPY_BYTES = 512;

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
