/*
 * Reads the entries of a `Map` that are an ASCII word and a whole number of at most two bytes. It is the
 * other half of `count-writer.ts`.
 *
 *   | Tag.String | word | 00 | Tag.Number | high byte | low byte, unless it is 00 | 00 |
 */
import { ESCAPE, Tag } from '../codecs/auto-encoding.js';
import { readOrderedNumber } from '../codecs/ordered-numbers.js';
import { readUtf8 } from '../text.js';

/** The two bytes of the number 1. */
const ONE = 0xbff0;
/** The numbers of two bytes from 1 to 2¹⁷, with 0 for those that are not whole. */
const COUNTS = Int32Array.from({ length: 17 * 16 }, (_, i) => {
  const number = readOrderedNumber(Uint8Array.of((ONE + i) >> 8, ONE + i), 0, 2);
  return Number.isInteger(number) ? number : 0;
});

/** Adds the entries from `start` on to `map`, up to the first of another kind, and returns where that is. */
export function readCountEntries(
  bytes: Uint8Array,
  start: number,
  end: number,
  map: Map<unknown, unknown>,
): number {
  let at = start;
  while (bytes[at] === Tag.String) {
    const word = asciiWord(bytes, at + 1, end);
    const zero = at + 1 + word.length;
    if (zero + 4 >= end || bytes[zero] !== 0 || bytes[zero + 1] !== Tag.Number) break;
    const next = zero + (bytes[zero + 3] === 0 ? 4 : 5);
    if (bytes[next - 1] !== 0 || bytes[next] === ESCAPE) break;
    const index = ((bytes[zero + 2]! << 8) | bytes[zero + 3]!) - ONE;
    if (index < 0 || index >= COUNTS.length || COUNTS[index] === 0) break;
    map.set(word, COUNTS[index]);
    at = next;
  }
  return at;
}

const text = String.fromCharCode;

/** The text up to the first byte that is zero or not ASCII. Most words need no loop and no array. */
function asciiWord(bytes: Uint8Array, start: number, end: number): string {
  const a = bytes[start]!;
  if (endsWord(a)) return '';
  const b = bytes[start + 1]!;
  if (endsWord(b)) return text(a);
  const c = bytes[start + 2]!;
  if (endsWord(c)) return text(a, b);
  const d = bytes[start + 3]!;
  if (endsWord(d)) return text(a, b, c);
  const e = bytes[start + 4]!;
  if (endsWord(e)) return text(a, b, c, d);
  const f = bytes[start + 5]!;
  if (endsWord(f)) return text(a, b, c, d, e);
  const g = bytes[start + 6]!;
  if (endsWord(g)) return text(a, b, c, d, e, f);
  const h = bytes[start + 7]!;
  if (endsWord(h)) return text(a, b, c, d, e, f, g);
  const i = bytes[start + 8]!;
  if (endsWord(i)) return text(a, b, c, d, e, f, g, h);
  const j = bytes[start + 9]!;
  if (endsWord(j)) return text(a, b, c, d, e, f, g, h, i);
  const k = bytes[start + 10]!;
  if (endsWord(k)) return text(a, b, c, d, e, f, g, h, i, j);
  const l = bytes[start + 11]!;
  if (endsWord(l)) return text(a, b, c, d, e, f, g, h, i, j, k);
  let stop = start + 12;
  while (stop < end && !endsWord(bytes[stop]!)) stop++;
  return readUtf8(bytes, start, stop);
}

function endsWord(byte: number): boolean {
  return byte << 24 <= 0;
}
