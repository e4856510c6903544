/*
 * Prints an array of plain words and numbers, such as the key `[word, next]`, without storing it
 * first. A test holds it to `toJson`.
 */
import type { ByteWriter } from '../byte-writer.js';
import { printNumber } from './stored-json.js';

const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const DELETE = 0x7f;

/** Adds the JSON of an array, and tells whether it could. If not, it adds nothing. */
export function tryPrintFlat(array: readonly unknown[], out: ByteWriter): boolean {
  const { length } = out;
  out.writeByte(OPEN_ARRAY);
  for (let i = 0; i < array.length; i++) {
    if (i > 0) out.writeByte(COMMA);
    const item = array[i];
    if (typeof item === 'number') printNumber(item, out);
    else if (typeof item !== 'string' || !tryPrintWord(item, out)) {
      out.length = length;
      return false;
    }
  }
  out.writeByte(CLOSE_ARRAY);
  return true;
}

/** Takes only ASCII that needs no escape. */
function tryPrintWord(word: string, out: ByteWriter): boolean {
  out.reserve(word.length + 2);
  const { bytes } = out;
  let at = out.length;
  bytes[at++] = QUOTE;
  for (let i = 0; i < word.length; i++) {
    const unit = word.charCodeAt(i);
    if (unit < SPACE || unit > DELETE || unit === QUOTE || unit === BACKSLASH) return false;
    bytes[at++] = unit;
  }
  bytes[at++] = QUOTE;
  out.length = at;
  return true;
}
