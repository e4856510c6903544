/* Sorts the entries of a `Map` or a `Set` once they are bytes. A test holds it to `Array.prototype.sort`. */
import { ByteWriter } from '../byte-writer.js';
import { compareBytes } from '../bytes.js';
import { LARGE_BYTES } from '../large-buffers.js';
import { MAX_RANGES, prefixOf, setRange, writeSorted } from './prefix-sort.js';

let unsorted = new ByteWriter();

/**
 * Puts the last ranges of `out` in the order of their bytes.
 * @param bounds - Range `i` is from `bounds[i]` to `bounds[i + 1]`. The last one ends at `out.length`.
 */
export function sortRanges(out: ByteWriter, bounds: readonly number[]): void {
  const count = bounds.length - 1;
  let inOrder = 1;
  while (inOrder < count && compare(out.bytes, bounds, inOrder - 1, inOrder) <= 0) inOrder++;
  if (inOrder >= count) return;

  const start = bounds[0]!;
  unsorted.length = 0;
  unsorted.writeWords(out.view, start, out.length);
  out.length = start;
  const moved = bounds.map((bound) => bound - start);
  if (count <= MAX_RANGES) writeByRadix(moved, out);
  else writeByComparing(moved, out);
  if (unsorted.length >= LARGE_BYTES) unsorted = new ByteWriter();
}

function writeByRadix(bounds: readonly number[], out: ByteWriter): void {
  const count = bounds.length - 1;
  for (let i = 0; i < count; i++)
    setRange(i, bounds[i + 1]!, prefixOf(unsorted.view, bounds[i]!, bounds[i + 1]!));
  writeSorted(unsorted, count, 0, out);
}

function writeByComparing(bounds: readonly number[], out: ByteWriter): void {
  const { bytes, view } = unsorted;
  const ranges = Array.from({ length: bounds.length - 1 }, (_, i) => i);
  ranges.sort((a, b) => compare(bytes, bounds, a, b));
  for (const range of ranges) out.writeWords(view, bounds[range]!, bounds[range + 1]!);
}

function compare(bytes: Uint8Array, bounds: readonly number[], a: number, b: number): number {
  return compareBytes(bytes, bounds[a]!, bounds[a + 1]!, bytes, bounds[b]!, bounds[b + 1]!);
}
