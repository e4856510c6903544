/*
 * Most keys are short and ASCII, and a call into the encoder or the decoder costs more than a loop
 * over their bytes. Without `tryWriteAscii`, the benchmark's word count takes 30% longer, and
 * without `tryReadAscii` its `pairs` takes 20% longer.
 */

/** The longest text for which {@link tryWriteAscii} is faster than the encoder. */
export const MAX_SHORT_LENGTH = 32;

/**
 * Writes a byte for each character of `text`, and tells whether they were all ASCII and none was zero.
 * If not, the caller writes the real UTF-8 there. That is no shorter, so no wrong byte is left behind it.
 */
export function tryWriteAscii(text: string, to: DataView, at: number): boolean {
  let allBits = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    to.setUint8(at + i, unit);
    allBits |= unit | (unit - 1);
  }
  return allBits >>> 7 === 0;
}

const MAX_SHORT_BYTES = 24;
/** An array of each short length, to hold character codes. */
const codesByLength = Array.from({ length: MAX_SHORT_BYTES + 1 }, (_, length) =>
  Array.from({ length }, () => 0),
);

/** The text of a range, or `undefined` if the range is long or not ASCII. */
export function tryReadAscii(bytes: Uint8Array, start: number, end: number): string | undefined {
  if (end < start || end - start > MAX_SHORT_BYTES) return undefined;
  const codes = codesByLength[end - start]!;
  let allBits = 0;
  for (let i = 0; i < codes.length; i++) allBits |= codes[i] = bytes[start + i]!;
  return allBits <= 0x7f ? String.fromCharCode(...codes) : undefined;
}
