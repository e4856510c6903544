import fc from 'fast-check';
import { expect, test } from 'vitest';
import { autoKey, autoValue, writables } from '@howdah/io';
import { KernelBuffer } from '../src/sort/fast/kernel/kernel-buffer.js';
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

/** How often each serialised record is in a buffer, once it has been given `pairs`. */
function countAll(pairs, bufferBytes, { packs }) {
  const [buffer, batch] = [KernelBuffer.of(bufferBytes), ShortPairs.for(AUTO, bufferBytes)];
  const queue = new RecordQueue(bufferBytes);
  for (const [i, pair] of pairs.entries()) {
    if (!packs || !batch.tryAdd(...pair)) serialise(pair, queue);
    if (batch.isFull || i === pairs.length - 1) buffer.addShortPairs(batch);
    buffer.addFrom(queue);
  }
  const { fullness } = buffer;
  const { arena, entries } = buffer.seal();
  const counts = { bytes: batch.takeByteCount() + queue.takeByteCount() };
  for (const entry of entries) {
    // With its lengths and its padding.
    const record = arena.bytes.subarray(entry + 4, Math.max(entry + 28, arena.valueEnd(entry)));
    counts[record] = (counts[record] ?? 0) + arena.count(entry);
  }
  return { counts, entries: entries.length, fullness };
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
      expect(countAll(pairs, MIB, { packs: true })).toEqual(countAll(pairs, MIB, { packs: false }));
    }),
    { numRuns: 100 },
  );
});

test('a table that fills its share of the buffer is emptied into it', () => {
  const pairs = Array.from({ length: 20_000 }, (_, i) => [`w${i % 10_000}`, 1]);
  const plain = countAll(pairs, 8 * MIB, { packs: false });
  const [small, large] = [MIB, 8 * MIB].map((bytes) => countAll(pairs, bytes, { packs: true }));
  expect([small.counts, large.counts]).toEqual([plain.counts, plain.counts]);
  expect([small.entries, large.entries]).toEqual([20_000, 10_000]);
});

test('a word and a count are taken, but only for the default codecs', () => {
  expect(ShortPairs.for(AUTO, MIB).tryAdd('hippopotami', 255)).toBe(true);
  expect(ShortPairs.for({ ...AUTO, key: writables.text }, MIB)).toBeUndefined();
  expect(ShortPairs.for({ ...AUTO, value: writables.int }, MIB)).toBeUndefined();
});
