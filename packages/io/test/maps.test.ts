import fc from 'fast-check';
import { expect, test } from 'vitest';
import { autoKey, autoValue, ByteWriter, viewOf } from '@howdah/io';
import { toJson } from '@howdah/io/framework';
import { MAX_RANGES } from '../src/fast/prefix-sort.js';
import { sortRanges } from '../src/fast/sort-ranges.js';

function encode(codec, value) {
  const out = new ByteWriter(1);
  codec.write(value, out);
  return Buffer.from(out.written());
}
// The byte after the value is one that would continue a string.
const decode = (bytes) => autoValue.read(Uint8Array.from([9, ...bytes, 0xff]), 1, bytes.length + 1);
const asUtf8 = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

const letter = fc.oneof(
  { weight: 30, arbitrary: fc.constantFrom(...'ab') },
  fc.constantFrom(...'\0\x01\x7f\x80\xff\u0100\uffff😀'),
);
const word = fc
  .tuple(fc.constantFrom('', '', 'shared-start'), fc.string({ unit: letter, maxLength: 14 }))
  .map((parts) => parts.join(''));
const number = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: -2, max: 40 }) },
  fc.nat(300_000),
  fc.nat(22).map((bits) => 2 ** bits),
  // These have zeros in the middle of their bytes.
  fc.constantFrom(1.5, 2 + 2 ** -20, 4 + 2 ** -40, 2 ** 17 + 1, -0),
  fc.double(),
);
const stripe = fc
  .array(fc.tuple(word, number), { maxLength: 120, size: 'max' })
  .map((entries) => new Map(entries));

test('a Map of words and numbers is stored as it is inside an array, and nothing is left after it', () => {
  fc.assert(
    fc.property(stripe, (map) => {
      const out = new ByteWriter();
      autoValue.write(map, out);
      expect(encode(autoValue, [map]).subarray(1, -1).equals(out.written())).toBe(true);
      expect(out.bytes.subarray(out.length).some(Boolean)).toBe(false);
    }),
    { numRuns: 200 },
  );
});

test('it reads back sorted, and prints as it reads back', () => {
  fc.assert(
    fc.property(stripe, (map) => {
      const sorted = [...map].sort(([a], [b]) => asUtf8(a, b));
      expect([...decode(encode(autoValue, map))]).toStrictEqual(sorted);
      const printed = new ByteWriter();
      autoValue.print(map, printed);
      expect(Buffer.from(printed.written()).toString()).toBe(toJson(new Map(sorted)));
    }),
    { numRuns: 200 },
  );
});

test('every count reads back, and a small one takes at most four bytes', () => {
  const counts = Array.from({ length: 2 ** 17 + 2 }, (_, count) => [`${count}`, count]);
  const stored = encode(autoValue, new Map(counts));
  const read = autoValue.read(stored, 0, stored.length);
  expect(counts.filter(([name, count]) => read.get(name) !== count)).toEqual([]);
  expect(encode(autoValue, new Map(Object.entries({ b: 2, a: 1 }))).toString('hex')).toBe(
    ['0a', '066100', '04bff000', '066200', '04c000', '00'].join(''),
  );
});

test('as keys, such Maps sort by their numbers', () => {
  const ordered = number.filter((value) => !Number.isNaN(value));
  const key = (first, second) => encode(autoKey, new Map().set('a', first).set('b', second));
  const sign = (a, b) => Number(a > b) - Number(a < b);
  fc.assert(
    fc.property(ordered, ordered, ordered, ordered, (a, b, c, d) => {
      expect(Buffer.compare(key(a, c), key(b, d))).toBe(sign(a, b) || sign(c, d));
    }),
    { numRuns: 1000 },
  );
});

test('one that is cut short is refused, whatever follows it in memory', () => {
  const stored = encode(autoValue, new Map(Object.entries({ a: 1, b: 2, ['c'.repeat(14)]: 33 })));
  for (let end = 1; end < stored.length; end++)
    expect(() => autoValue.read(stored, 0, end)).toThrow(/not a value/);
});

test.each(['', 'bff101010101', 'c1'.repeat(9)])('a number of the bytes "%s" is refused', (hex) => {
  expect(() => decode(Buffer.from(`0a06610004${hex}0000`, 'hex'))).toThrow(/not a value/);
});

test('a Map with a very long word, or with half of a surrogate pair, is treated as any other Map', () => {
  const long = new Map().set('é'.repeat(3 << 20), 1).set('a', 2);
  const stored = encode(autoValue, long);
  expect(encode(autoValue, [long]).subarray(1, -1).equals(stored)).toBe(true);
  expect(() => encode(autoValue, new Map([['\ud83d', 1]]))).toThrow(/surrogate/);
});

test('a Map is stored whole, even if its own iterator stores another', () => {
  const entries = Object.entries({ aa: 1, bb: 2 });
  const map = new Map(entries);
  map[Symbol.iterator] = function* () {
    for (const entry of entries) {
      encode(autoValue, new Map([['zz', 9]]));
      yield entry;
    }
  };
  expect([...decode(encode(autoValue, map))]).toEqual(entries);
});

function expectSorted(ranges) {
  const out = new ByteWriter();
  out.writeUtf8('before');
  const bounds = [out.length];
  for (const range of ranges) {
    out.writeWords(viewOf(range), 0, range.length);
    bounds.push(out.length);
  }
  sortRanges(out, bounds);
  const expected = Buffer.concat([Buffer.from('before'), ...ranges.toSorted(Buffer.compare)]);
  expect(expected.equals(out.written())).toBe(true);
}

test('sortRanges gives the order of Array.prototype.sort', () => {
  const byte = fc.oneof({ weight: 5, arbitrary: fc.constant(1) }, fc.constantFrom(0, 2, 128, 255));
  const range = fc
    .tuple(fc.array(byte, { maxLength: 14, size: 'max' }), fc.constantFrom(1, 255))
    .map(([bytes, last]) => Buffer.from([...bytes, last]));
  fc.assert(fc.property(fc.array(range, { maxLength: 400, size: 'max' }), expectSorted));
});

test.each([
  ['many equal ranges', 100, (i) => (i === 0 ? 'z' : 'the same bytes')],
  ['ranges that each start with the next', 3000, (i) => 'abcd'.repeat(3000 - i)],
  ['as many ranges as its radix sort takes', MAX_RANGES, (i) => `${(i * 7919) % 100_003}`],
  ['one more', MAX_RANGES + 1, (i) => `${(i * 7919) % 100_003}`],
])('it sorts %s', (_what, length, text) => {
  expectSorted(Array.from({ length }, (_, i) => Buffer.from(text(i))));
});
