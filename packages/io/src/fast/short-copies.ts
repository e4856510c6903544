/*
 * Copies of keys and values, most of which are short. Tests hold them to `set` and `slice`, with which
 * the benchmark's `streaming` takes 15% longer.
 */

/** Copies a range. For a short one, a loop is faster than a view and a native call. */
export function copyBytes(
  from: Uint8Array,
  start: number,
  end: number,
  to: Uint8Array,
  at: number,
): void {
  if (end - start > 48)
    to.set(new Uint8Array(from.buffer, from.byteOffset + start, end - start), at);
  else for (let i = start, j = at; i < end; i++, j++) to[j] = from[i]!;
}

const SLAB_BYTES = 8192;
let slab = new ArrayBuffer(SLAB_BYTES);
let slabUsedBytes = 0;

/** A copy of a range. Small copies share one `ArrayBuffer`, because allocating one for each is slow. */
export function cloneBytes(from: Uint8Array, start: number, end: number): Uint8Array {
  const length = end - start;
  if (length > SLAB_BYTES / 8) return new Uint8Array(from.subarray(start, end));
  if (slabUsedBytes + length > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    slabUsedBytes = 0;
  }
  const copy = new Uint8Array(slab, slabUsedBytes, length);
  slabUsedBytes += length;
  copyBytes(from, start, end, copy, 0);
  return copy;
}
