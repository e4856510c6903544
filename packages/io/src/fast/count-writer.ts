/*
 * The usual `Map` has words for names and numbers for items, as a stripe has. This writes one in a single
 * loop. A test holds it to the general writer. Without it and `count-reader.ts`, the benchmark's
 * `stripes` takes 13% longer.
 */
import { ByteWriter } from '../byte-writer.js';
import { Tag } from '../codecs/auto-encoding.js';
import { MAX_RANGES, prefixOf, setRange, writeSorted } from './prefix-sort.js';
import { MAX_UNIT_BYTES, tryWriteShort } from './short-text.js';
import { countBits, isCount } from './usual-shapes.js';

const MAX_BYTES = 4 * 1024 * 1024;
/** The most that an entry takes beside its word. */
const REST_BYTES = 64;

/** It never grows, so the loop need not look for its memory again. */
const unsorted = new ByteWriter(MAX_BYTES);
const { bytes, view } = unsorted;

/**
 * Adds such a `Map`, and tells whether it is one. If not, it adds nothing.
 * @param writeEntry - The general writer, for a word that `tryWriteShort` declines or a number that is not a count.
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
    if (at + MAX_UNIT_BYTES * word.length + REST_BYTES > MAX_BYTES) return false;
    const start = at;
    bytes[start] = Tag.String;
    at = tryWriteShort(word, bytes, start + 1);
    if (at >= 0 && isCount(count)) {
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
