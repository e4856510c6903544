/*
 * The usual `Map` has words for names and numbers for items, as a stripe has. This writes one in a single
 * loop. A test holds it to the general writer. Without it and `count-reader.ts`, the benchmark's
 * `stripes` takes 13% longer.
 */
import { ByteWriter } from '../byte-writer.js';
import { Tag } from '../codecs/auto-encoding.js';
import { MAX_RANGES, prefixOf, setRange, writeSorted } from './prefix-sort.js';
import { countBits, isCount } from './usual-shapes.js';

const MAX_BYTES = 4 * 1024 * 1024;
/** The most that a character of a word takes, and that the rest of an entry does. */
const CHARACTER_BYTES = 3;
const REST_BYTES = 64;

/** It never grows, so the loop need not look for its memory again. */
const unsorted = new ByteWriter(MAX_BYTES);
const { bytes, view } = unsorted;

/**
 * Adds such a `Map`, and tells whether it is one. If not, it adds nothing.
 * @param writeEntry - The general writer, for a word that is not ASCII or a number that is not a count.
 */
export function tryWriteCounts(
  map: Map<unknown, unknown>,
  out: ByteWriter,
  writeEntry: (word: string, count: number, out: ByteWriter) => void,
): boolean {
  if (map.size > MAX_RANGES) return false;
  // A job's own iterator could store another Map, in the same memory.
  if (map[Symbol.iterator] !== Map.prototype[Symbol.iterator]) return false;
  let at = 0;
  let size = 0;
  for (const entry of map) {
    const word = entry[0];
    const count = entry[1];
    if (typeof word !== 'string' || typeof count !== 'number') return false;
    if (at + CHARACTER_BYTES * word.length + REST_BYTES > MAX_BYTES) return false;
    const start = at;
    let allBits = 0;
    bytes[at++] = Tag.String;
    for (let i = 0; i < word.length; i++) {
      const unit = word.charCodeAt(i);
      bytes[at++] = unit;
      // Subtracting 1 also sets the high bits for a zero, which would need an escape.
      allBits |= unit | (unit - 1);
    }
    if (allBits >>> 7 === 0 && isCount(count)) {
      // All that follows the word, as `count-reader.ts` shows it.
      const bits = countBits(count);
      view.setInt32(at, (Tag.Number << 16) | bits);
      bytes[at + 4] = 0;
      at += (bits & 0xff) === 0 ? 4 : 5;
    } else {
      unsorted.length = start;
      writeEntry(word, count, unsorted);
      at = unsorted.length;
    }
    // Every entry starts with the same tag.
    setRange(size++, at, prefixOf(view, start + 1, at));
  }
  out.writeByte(Tag.Map);
  writeSorted(unsorted, size, 1, out);
  out.writeByte(Tag.End);
  return true;
}
