/* Comparisons that take four bytes at a step. A `DataView` can read a word at any offset. */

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
