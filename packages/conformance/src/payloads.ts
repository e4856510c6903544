import fc from 'fast-check';

/** Bytes in a kibibyte. */
export const KIB = 1024;
/** Bytes in a mebibyte. */
export const MIB = 1024 * KIB;

/** Sizes up to `maxBytes`: tiny ones, any, and those next to a power of two, where buffers end. */
export function sizes(maxBytes: number): fc.Arbitrary<number> {
  const nearPowers = fc
    .tuple(fc.nat(Math.floor(Math.log2(maxBytes))), fc.integer({ min: -1, max: 1 }))
    .map(([power, step]) => Math.min(maxBytes, 2 ** power + step));
  return fc.oneof(fc.nat(maxBytes), fc.nat(16), nearPowers);
}

/** A few {@link sizes}. */
export function sizeLists(maxBytes: number): fc.Arbitrary<number[]> {
  return fc.array(sizes(maxBytes), { maxLength: 8 });
}

/**
 * Bytes that look random, and are the same for the same arguments. They are a view into the middle
 * of a larger buffer, as a packet often is.
 */
export function payload(sizeBytes: number, salt = 0): Uint8Array {
  const words = new Int32Array(Math.ceil(sizeBytes / 4) + 2);
  let state = Math.imul(salt + 1, 0x9e3779b1);
  for (let i = 0; i < words.length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    words[i] = state ^= state << 5;
  }
  return new Uint8Array(words.buffer, 3, sizeBytes);
}

/** A different {@link payload} for each size. */
export function payloads(sizesBytes: readonly number[], salt = 0): Uint8Array[] {
  return sizesBytes.map((sizeBytes, index) => payload(sizeBytes, salt * 1000 + index));
}

/** Changes every byte. */
export function invertBytes(bytes: Uint8Array): void {
  for (let i = 0; i < bytes.length; i++) bytes[i]! ^= 0xff;
}

/** The numbers from 0 up to, but not including, `count`. */
export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
