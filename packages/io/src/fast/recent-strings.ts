/*
 * The strings inside containers repeat: they are the names of properties, and common words. A string
 * that is used again costs no allocation, and V8 has already hashed it for a `Map` or a property.
 */
import { ESCAPE } from '../codecs/auto-encoding.js';
import { MAX_SHORT_BYTES, tryReadAscii } from './short-ascii.js';

const SLOT_BITS = 13;

/** The last string for each slot, and its hash. */
const strings = new Array<string>(1 << SLOT_BITS).fill('');
const hashes = new Int32Array(1 << SLOT_BITS);

/** The string that a zero ends, or `undefined` if it is long, is not ASCII or has a zero of its own. */
export function tryReadRecent(bytes: Uint8Array, start: number, end: number): string | undefined {
  const limit = Math.min(end, start + MAX_SHORT_BYTES);
  let hash = 0;
  let at = start;
  for (; at < limit && bytes[at] !== 0; at++) hash = Math.imul(hash ^ bytes[at]!, 0x9e3779b1);
  if (at === limit || bytes[at + 1] === ESCAPE) return undefined;

  const slot = hash >>> (32 - SLOT_BITS);
  if (hashes[slot] === hash && isTextOf(strings[slot]!, bytes, start, at)) return strings[slot];
  const text = tryReadAscii(bytes, start, at);
  if (text !== undefined) {
    strings[slot] = text;
    hashes[slot] = hash;
  }
  return text;
}

function isTextOf(text: string, bytes: Uint8Array, start: number, end: number): boolean {
  if (text.length !== end - start) return false;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) !== bytes[start + i]) return false;
  return true;
}
