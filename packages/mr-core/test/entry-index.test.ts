import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EntryIndex, NO_ENTRY } from '../src/sort/fast/entry-index.js';

const ENTRY_BYTES = 28;
// Hashes that differ only in low bits, only in high bits or not at all, and so crowd together.
const hash = fc.oneof(
  fc.integer(),
  fc.integer({ min: -3, max: 3 }),
  fc.integer({ min: -3, max: 3 }).map((high) => high << 29),
);
const arenaBytes = fc.constantFrom(2 ** 17, 100 * 2 ** 20, 2047 * 2 ** 20);

function search(index, wanted) {
  const found = [];
  for (let entry = index.first(wanted); entry !== NO_ENTRY; entry = index.next()) found.push(entry);
  return found;
}

test('a search gives every entry that has the hash, oldest first, and no entry twice', () => {
  const hashes = fc.array(hash, { maxLength: 2000, size: 'max' });
  fc.assert(
    fc.property(arenaBytes, hashes, (bytes, added) => {
      const index = new EntryIndex(bytes);
      // From the arena's end, where entries need the most bits.
      const entryOf = (i) => bytes - ENTRY_BYTES * (i + 1);
      const hashOf = new Map(added.map((one, i) => [entryOf(i), one]));
      for (const [entry, one] of hashOf) index.add(one, entry);
      for (const wanted of [...new Set(added)].slice(0, 20)) {
        const found = search(index, wanted);
        expect(found.every((entry) => hashOf.has(entry))).toBe(true);
        expect(found.filter((entry) => hashOf.get(entry) === wanted)).toEqual(
          [...hashOf.keys()].filter((entry) => hashOf.get(entry) === wanted),
        );
      }
    }),
    { numRuns: 30 },
  );
});

test('what was cleared does not come back when the table grows', () => {
  const index = new EntryIndex(2 ** 20);
  index.add(-1, 0);
  expect(index.first(-1)).toBe(0);
  index.clear();
  for (let i = 1; i < 5000; i++) index.add(i, ENTRY_BYTES * i);
  expect(index.first(-1)).toBe(NO_ENTRY);
  expect(search(index, 4999)).toContain(ENTRY_BYTES * 4999);
});
