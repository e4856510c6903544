import fc from 'fast-check';
import { expect, test } from 'vitest';
import { autoKey, autoValue, writables } from '@howdah/io';
import { RecordQueue } from '../src/sort/fast/record-queue.js';
import { suitsShortPairs, tryQueueShortPair } from '../src/sort/fast/short-pairs.js';

function serialise([key, value], queue) {
  const out = queue.startRecord();
  autoKey.write(key, out);
  const keyEnd = out.length;
  autoValue.write(value, out);
  queue.endRecord(keyEnd);
}

function contentOf(queue) {
  const { length, bounds, words } = queue;
  return [[...bounds.subarray(0, length + 1)], [...words.subarray(0, bounds[length] >> 2)]];
}

test('a short pair gets the entry that the codecs would write, and any other is declined', () => {
  const letter = fc.oneof(
    { weight: 30, arbitrary: fc.constant('a') },
    fc.constantFrom(...'\0\x7f\x80\u0161'),
  );
  const key = fc.oneof(fc.string({ unit: letter, maxLength: 14, size: 'max' }), fc.nat(3));
  const value = fc.oneof(fc.nat(300), fc.constantFrom(-0, -1, 1.5, NaN, 2 ** 32 + 1, '1'));
  fc.assert(
    fc.property(fc.array(fc.tuple(key, value), { maxLength: 60, size: 'max' }), (pairs) => {
      const [fast, plain] = [new RecordQueue(1 << 20), new RecordQueue(1 << 20)];
      for (const pair of pairs) {
        if (!tryQueueShortPair(...pair, fast)) serialise(pair, fast);
        serialise(pair, plain);
      }
      expect(contentOf(fast)).toEqual(contentOf(plain));
      expect(fast.takeByteCount()).toBe(plain.takeByteCount());
    }),
    { numRuns: 300 },
  );
});

test('a word and a count are taken, but only for the default codecs', () => {
  expect(tryQueueShortPair('elephant', 255, new RecordQueue(1 << 20))).toBe(true);
  expect(suitsShortPairs({ key: autoKey, value: autoValue })).toBe(true);
  expect(suitsShortPairs({ key: writables.text, value: autoValue })).toBe(false);
  expect(suitsShortPairs({ key: autoKey, value: writables.int })).toBe(false);
});
