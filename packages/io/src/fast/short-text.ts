/*
 * Most keys are short, and a call into the encoder or the decoder costs more than a loop over their
 * bytes. These loops know the characters of up to three bytes, and leave all else to those calls:
 *
 *   0xxxxxxx          110xxxxx 10xxxxxx          1110xxxx 10xxxxxx 10xxxxxx
 *
 * Without `tryWriteShort`, the benchmark's word count takes 30% longer, and without `tryReadShort` its
 * `pairs` takes 20% longer. If they knew only ASCII, `pairs-cyrillic` would take 55% longer.
 */

/** The longest text for which {@link tryWriteShort} is faster than the encoder. */
export const MAX_SHORT_LENGTH = 32;
/** The most bytes of UTF-8 that one unit of a string can need. */
export const MAX_UNIT_BYTES = 3;

/**
 * Writes `text` as UTF-8, and returns where that ends. At a zero, which a caller may have to escape, or at
 * a surrogate, it stops and returns -1.
 * @param to - Must have room for {@link MAX_UNIT_BYTES} for each unit of `text`.
 */
export function tryWriteShort(text: string, to: Uint8Array, start: number): number {
  let at = start;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit > 0 && unit < 0x80) to[at++] = unit;
    else if (unit === 0 || isSurrogate(unit)) return -1;
    else at = writeWide(unit, to, at);
  }
  return at;
}

function writeWide(unit: number, to: Uint8Array, start: number): number {
  let at = start;
  if (unit < 0x800) to[at++] = 0xc0 | (unit >> 6);
  else {
    to[at++] = 0xe0 | (unit >> 12);
    to[at++] = 0x80 | ((unit >> 6) & 0x3f);
  }
  to[at++] = 0x80 | (unit & 0x3f);
  return at;
}

const MAX_SHORT_BYTES = 32;
/** An array of each short length, to hold character codes. */
const codesByLength = Array.from({ length: MAX_SHORT_BYTES + 1 }, (_, length) =>
  Array.from({ length }, () => 0),
);

/** The text of a range, or `undefined` if the range is long, or holds anything but those characters. */
export function tryReadShort(bytes: Uint8Array, start: number, end: number): string | undefined {
  if (end < start || end - start > MAX_SHORT_BYTES) return undefined;
  const codes = codesByLength[end - start]!;
  let allBits = 0;
  for (let i = 0; i < codes.length; i++) allBits |= codes[i] = bytes[start + i]!;
  return allBits < 0x80 ? String.fromCharCode(...codes) : tryReadWide(bytes, start, end);
}

function tryReadWide(bytes: Uint8Array, start: number, end: number): string | undefined {
  let length = 0;
  for (let at = start; at < end; at++) length += Number(!isContinuation(bytes[at]!));
  const codes = codesByLength[length]!;
  let at = start;
  for (let i = 0; i < length; i++) {
    let code = bytes[at++]!;
    if (code >= 0x80) {
      if (code < 0xc2 || code >= 0xf0 || !isContinuation(bytes[at]!)) return undefined;
      const hasThird = code >= 0xe0;
      code = ((code & 0x1f) << 6) | (bytes[at++]! & 0x3f);
      if (hasThird) {
        if (!isContinuation(bytes[at]!)) return undefined;
        code = (code << 6) | (bytes[at++]! & 0x3f);
        if (code < 0x800 || isSurrogate(code)) return undefined;
      }
    }
    codes[i] = code;
  }
  return at === end ? String.fromCharCode(...codes) : undefined;
}

/** Whether a byte is not the first of its character. */
function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

function isSurrogate(unit: number): boolean {
  return (unit & 0xf800) === 0xd800;
}
