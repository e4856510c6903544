/*
 * Looks for the end of a line four bytes at a step. With a loop over the bytes, the benchmark's
 * `json-lines` takes 40% more CPU time to get the text of its lines. The numbers are written out,
 * since V8 would load a named one of a bundled module at every step.
 */

/**
 * Where the first LF (0x0a) or CR (0x0d) is from `start` on, or else `end`.
 * @param also - One more ASCII byte to stop at.
 */
export function findLineEnd(view: DataView, start: number, end: number, also = 0x0a): number {
  const fourAlso = Math.imul(also, 0x01010101);
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = view.getInt32(at, true);
    // The XOR makes an equal byte zero, and no other ASCII byte gains a top bit when one is taken from it.
    const borrowed =
      ((word ^ 0x0a0a0a0a) - 0x01010101) |
      ((word ^ 0x0d0d0d0d) - 0x01010101) |
      ((word ^ fourAlso) - 0x01010101);
    const found = borrowed & ~word & 0x80808080;
    // The lowest bit that is set is in the earliest byte.
    if (found !== 0) return at + ((31 - Math.clz32(found & (~found + 1))) >> 3);
  }
  for (; at < end; at++) {
    const byte = view.getUint8(at);
    if (byte === 0x0a || byte === 0x0d || byte === also) break;
  }
  return at;
}
