/*
 * An entry is one serialised record, laid out in whole words so that it can be hashed, compared and
 * copied a word at a time:
 *
 *   | count | key length | value length | key | value | zeros |
 *
 * The key, the value and the zeros take at least four words. Most records that repeat fit in those,
 * and so are handled with no loop, whose end the processor could not predict.
 */

/** The index of the word that tells how many times the record was emitted. */
export const COUNT = 0;
/** The index of the word with the length of the key, in bytes. */
export const KEY_LENGTH = 1;
/** The index of the word with the length of the value, in bytes. */
export const VALUE_LENGTH = 2;
/** The size of the three words before the key. */
export const HEADER_BYTES = 12;
/** The length of the shortest entry. */
export const MIN_ENTRY_BYTES = 28;

const MIN_ENTRY_WORDS = MIN_ENTRY_BYTES >> 2;

/** The length of the entry for a key and a value of `recordBytes` together. */
export function entryBytes(recordBytes: number): number {
  return Math.max(MIN_ENTRY_BYTES, (HEADER_BYTES + recordBytes + 3) & ~3);
}

/** Where the value ends, in bytes, of the entry at byte `entry` of `words`. */
export function valueEndOf(words: Int32Array, entry: number): number {
  const at = entry >> 2;
  return entry + HEADER_BYTES + words[at + KEY_LENGTH]! + words[at + VALUE_LENGTH]!;
}

/** A hash of the record in `words[start..end)`. */
export function hashEntry(words: Int32Array, start: number, end: number): number {
  let hash = mix(words[start + KEY_LENGTH]! ^ (words[start + VALUE_LENGTH]! << 16), 0);
  hash = mix(mix(hash, words[start + 3]!), words[start + 4]!);
  hash = mix(mix(hash, words[start + 5]!), words[start + 6]!);
  for (let i = start + MIN_ENTRY_WORDS; i < end; i++) hash = mix(hash, words[i]!);
  return mix(hash, 0);
}

/** Adds a word to a hash. Multiplying carries each bit upwards, and the shift brings it back down. */
function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Whether the entry at `a[at]` holds the same record as `b[start..end)`. */
export function isSameRecord(
  a: Int32Array,
  at: number,
  b: Int32Array,
  start: number,
  end: number,
): boolean {
  let differing =
    (a[at + KEY_LENGTH]! ^ b[start + KEY_LENGTH]!) |
    (a[at + VALUE_LENGTH]! ^ b[start + VALUE_LENGTH]!) |
    (a[at + 3]! ^ b[start + 3]!) |
    (a[at + 4]! ^ b[start + 4]!) |
    (a[at + 5]! ^ b[start + 5]!) |
    (a[at + 6]! ^ b[start + 6]!);
  for (let i = MIN_ENTRY_WORDS; differing === 0 && start + i < end; i++)
    differing = a[at + i]! ^ b[start + i]!;
  return differing === 0;
}
