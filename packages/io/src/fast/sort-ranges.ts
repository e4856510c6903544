/* Sorts the entries of a `Map` or a `Set` once they are bytes. A test holds it to `Array.prototype.sort`. */
import { ByteWriter } from '../byte-writer.js';
import { compareBytes } from '../bytes.js';
import { LARGE_BYTES } from '../large-buffers.js';
import { byteDigit } from './digits.js';
import { radixSort, type ItemOrder } from './radix-sort.js';

/** For fewer ranges than this, setting up a radix sort costs more than it saves. */
const MIN_RADIX_RANGES = 16;

let unsorted = new ByteWriter();

/**
 * Puts the last ranges of `out` in the order of their bytes.
 * @param bounds - Range `i` is from `bounds[i]` to `bounds[i + 1]`. The last one ends at `out.length`.
 */
export function sortRanges(out: ByteWriter, bounds: readonly number[]): void {
  const order = new RangeOrder(out.bytes, bounds);
  const count = bounds.length - 1;
  let inOrder = 1;
  while (inOrder < count && order.compare(inOrder - 1, inOrder) <= 0) inOrder++;
  if (inOrder >= count) return;

  const ranges = count < MIN_RADIX_RANGES ? byInsertion(count, order) : byRadix(count, order);
  const start = bounds[0]!;
  unsorted.length = 0;
  unsorted.writeWords(out.view, start, out.length);
  out.length = start;
  for (let i = 0; i < count; i++)
    out.writeWords(unsorted.view, bounds[ranges[i]!]! - start, bounds[ranges[i]! + 1]! - start);
  if (unsorted.length >= LARGE_BYTES) unsorted = new ByteWriter();
}

const fewRanges = new Int32Array(MIN_RADIX_RANGES);

function byInsertion(count: number, order: RangeOrder): Int32Array {
  for (let range = 0; range < count; range++) {
    let at = range;
    for (; at > 0 && order.compare(fewRanges[at - 1]!, range) > 0; at--)
      fewRanges[at] = fewRanges[at - 1]!;
    fewRanges[at] = range;
  }
  return fewRanges;
}

function byRadix(count: number, order: RangeOrder): Int32Array {
  const ranges = new Int32Array(count);
  for (let range = 0; range < count; range++) ranges[range] = range;
  radixSort(ranges, [order]);
  return ranges;
}

class RangeOrder implements ItemOrder {
  readonly hasDigits = true;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly bounds: readonly number[],
  ) {}

  compare(a: number, b: number): number {
    const { bytes, bounds } = this;
    return compareBytes(bytes, bounds[a]!, bounds[a + 1]!, bytes, bounds[b]!, bounds[b + 1]!);
  }

  digit(range: number, depth: number): number {
    return byteDigit(this.bytes, this.bounds[range]!, this.bounds[range + 1]!, depth);
  }
}
