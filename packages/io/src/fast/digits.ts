/*
 * Keys as digits, for a radix sort. A test holds the order of the digits to that of `compare`.
 *
 *   digit = | byte | byte | byte | how many bytes are left, 0 to 3, or 4 for more (3 bits) |
 *
 * The count puts `a` before `a\0`, and marks a key's last digit.
 */

const SIGN_BIT = 1 << 26;

/** Digit number `depth` of a range of unsigned bytes. */
export function byteDigit(bytes: Uint8Array, start: number, end: number, depth: number): number {
  const at = start + 3 * depth;
  const left = end - at;
  if (left > 3) return (bytes[at]! << 19) | (bytes[at + 1]! << 11) | (bytes[at + 2]! << 3) | 4;
  let digit = left;
  for (let i = 0; i < left; i++) digit |= bytes[at + i]! << (19 - 8 * i);
  return digit;
}

/** Digit number `depth` of a big-endian signed integer. */
export function signedDigit(bytes: Uint8Array, start: number, end: number, depth: number): number {
  return byteDigit(bytes, start, end, depth) ^ (depth === 0 ? SIGN_BIT : 0);
}
