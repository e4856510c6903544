/** Reads take several bytes at once, and so may go this far past the end of what they need. */
const OVERREAD_BYTES = 32;

/** The address of new memory, which holds zeros. It takes no real memory until it is used. */
export function allocate(sizeBytes: i32): usize {
  return heap.alloc(sizeBytes + OVERREAD_BYTES);
}

/** Orders two ranges as unsigned bytes, a prefix first. */
export function compareBytes(a: usize, aEnd: usize, b: usize, bEnd: usize): i32 {
  const aLength = i32(aEnd - a);
  const bLength = i32(bEnd - b);
  const length = min(aLength, bLength);
  for (let i = 0; i < length; i += 8) {
    const differing = load<u64>(a + i) ^ load<u64>(b + i);
    if (differing === 0) continue;
    // The first byte in memory is the lowest of the word.
    const at = i + (i32(ctz(differing)) >> 3);
    if (at >= length) break;
    return i32(load<u8>(a + at)) - i32(load<u8>(b + at));
  }
  return aLength - bLength;
}

/** Whether two ranges hold the same bytes. */
export function isSame(a: usize, aEnd: usize, b: usize, bEnd: usize): bool {
  return aEnd - a === bEnd - b && compareBytes(a, aEnd, b, bEnd) === 0;
}

/** Copies a range, and returns where the copy ends. It may overwrite 15 bytes after that. */
export function copyBytes(start: usize, end: usize, to: usize): usize {
  const length = end - start;
  for (let i: usize = 0; i < length; i += 16) v128.store(to + i, v128.load(start + i));
  return to + length;
}

/** Writes a VInt that is not negative, and returns where it ends. */
export function writeVInt(value: i32, at: usize): usize {
  const count = value <= 127 ? 0 : 4 - (clz(value) >> 3);
  store<i8>(at, count === 0 ? value : -112 - count);
  for (let i = 1; i <= count; i++) store<u8>(at + i, value >> (8 * (count - i)));
  return at + 1 + count;
}

/** The length of Hadoop's VInt at `at`. */
export function vintSize(at: usize): i32 {
  const first = i32(load<i8>(at));
  if (first >= -112) return 1;
  return (first < -120 ? -119 : -111) - first;
}

/** The VInt at `at`. */
export function readVInt(at: usize): i32 {
  const first = i32(load<i8>(at));
  if (first >= -112) return first;
  let magnitude = 0;
  for (let i = 1; i < vintSize(at); i++) magnitude = (magnitude << 8) | i32(load<u8>(at + i));
  return first < -120 ? ~magnitude : magnitude;
}
