import { byteOrder, type RawComparator } from '@howdah/io';

/** Some memory, seen in two ways. */
interface Memory {
  readonly bytes: Uint8Array;
  readonly view: DataView;
}

/** As `RawComparator.compare`, for a caller that has views. */
export type ViewComparator = (
  a: Memory,
  aStart: number,
  aEnd: number,
  b: Memory,
  bStart: number,
  bEnd: number,
) => number;

/**
 * The comparisons of `order`. Neighbours in a sort share most of their bytes, so the order of keys with
 * no declared codec is found four bytes at a step.
 */
export function wordwise(order: RawComparator): ViewComparator {
  if (order === byteOrder) return compareWords;
  return (a, aStart, aEnd, b, bStart, bEnd) =>
    order.compare(a.bytes, aStart, aEnd, b.bytes, bStart, bEnd);
}

const compareWords: ViewComparator = ({ view: a }, aStart, aEnd, { view: b }, bStart, bEnd) => {
  const common = Math.min(aEnd - aStart, bEnd - bStart);
  if (common < 4) {
    for (let i = 0; i < common; i++) {
      const difference = a.getUint8(aStart + i) - b.getUint8(bStart + i);
      if (difference !== 0) return difference;
    }
  } else {
    // The last word may overlap the one before it.
    for (let i = 0; i < common; i += 4) {
      const at = Math.min(i, common - 4);
      const left = a.getUint32(aStart + at);
      const right = b.getUint32(bStart + at);
      if (left !== right) return left < right ? -1 : 1;
    }
  }
  return aEnd - aStart - (bEnd - bStart);
};
