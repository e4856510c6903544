import fc from 'fast-check';
import { expect, test } from 'vitest';
import { autoKey, autoValue, writables } from '@howdah/io';
import { RecordQueue } from '../src/sort/fast/record-queue.js';
import { ShortPairs } from '../src/sort/fast/short-pairs.js';

const AUTO = { key: autoKey, value: autoValue };
const MIB = 1 << 20;

function serialise([key, value], queue) {
  const out = queue.startRecord();
  autoKey.write(key, out);
  const keyEnd = out.length;
  autoValue.write(value, out);
  queue.endRecord(keyEnd);
}

/** Empties a queue into counts of its entries, each with its header and its padding. */
function takeAll(queue, counts) {
  const { length, bounds, words } = queue;
  for (let i = 0; i < length; i++) {
    const [count, ...entry] = words.subarray(bounds[i] >> 2, bounds[i + 1] >> 2);
    counts[entry] = (counts[entry] ?? 0) + count;
  }
  counts.bytes = (counts.bytes ?? 0) + queue.takeByteCount();
  queue.keepOnly(new Int32Array(0));
}

/** The counts from a table, and how often it was emptied. */
function countAll(pairs, bufferBytes) {
  const [table, queue, counts] = [ShortPairs.for(AUTO, bufferBytes), new RecordQueue(MIB), {}];
  let emptyings = 0;
  function empty() {
    if (table.isFull) emptyings++;
    for (takeAll(queue, counts); table.isFull; takeAll(queue, counts)) table.moveTo(queue);
  }
  for (const pair of pairs) {
    if (!table.tryAdd(...pair)) serialise(pair, queue);
    empty();
  }
  table.end();
  empty();
  return { counts, emptyings };
}

function countPlainly(pairs) {
  const [queue, counts] = [new RecordQueue(MIB), { bytes: 0 }];
  for (const pair of pairs) {
    serialise(pair, queue);
    takeAll(queue, counts);
  }
  return counts;
}

test('short pairs get the entries that the codecs would write, and any other is declined', () => {
  const letter = fc.oneof(
    { weight: 30, arbitrary: fc.constant('a') },
    fc.constantFrom(...'\0\x01\x7f\x80\u0161'),
  );
  const key = fc.oneof(fc.string({ unit: letter, maxLength: 14, size: 'max' }), fc.nat(3));
  const value = fc.oneof(
    fc.nat(2),
    fc.nat(300),
    fc.constantFrom(-0, -1, 1.5, NaN, 2 ** 32 + 1, '1'),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(key, value), { maxLength: 400, size: 'max' }), (pairs) => {
      expect(countAll(pairs, MIB).counts).toEqual(countPlainly(pairs));
    }),
    { numRuns: 100 },
  );
});

test('a table grows with its pairs, up to its share of the buffer', () => {
  const pairs = Array.from({ length: 20_000 }, (_, i) => [`w${(i * i) % 9973}`, 1]);
  const [small, large] = [MIB / 16, 8 * MIB].map((bufferBytes) => countAll(pairs, bufferBytes));
  expect([small.counts, large.counts]).toEqual(Array(2).fill(countPlainly(pairs)));
  expect(small.emptyings).toBeGreaterThan(20);
  expect(large.emptyings).toBe(1);
});

test('a word and a count are taken, but only for the default codecs', () => {
  expect(ShortPairs.for(AUTO, MIB).tryAdd('hippopotami', 255)).toBe(true);
  expect(ShortPairs.for({ ...AUTO, key: writables.text }, MIB)).toBeUndefined();
  expect(ShortPairs.for({ ...AUTO, value: writables.int }, MIB)).toBeUndefined();
});
