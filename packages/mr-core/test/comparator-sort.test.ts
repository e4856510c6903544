import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { autoKey, byteOrder, writables } from '@howdah/io';
import { CHUNK_ENTRIES } from '../src/sort/fast/comparator-sort.js';
import { decodedKey } from '../src/sort/fast/decoded-key.js';
import { KERNEL_SPLIT_BYTES } from '../src/sort/fast/fast-sorter.js';
import { MANY_ENTRIES } from '../src/sort/fast/sorted-partitions.js';
import { run } from './run-with-sorter.js';

const compare = (a, b) => (a < b ? -1 : Number(a > b));

describe("a spill of several chunks, with a job's sort function", () => {
  const SIZE = 3 * CHUNK_ENTRIES + 5;
  const fieldsOf = (i) => [`User${(i * 7919) % 701}`, (i * 104_729) % 97];
  const inputOf = (keyOf) => Array.from({ length: SIZE }, (_, i) => [keyOf(...fieldsOf(i)), i % 5]);
  const array = (user, score) => [user, score];
  const list = (key, values) => [[key, [...values]]];

  test.each([
    ['is near to the order of the keys', array, (a, b) => compare(a[0], b[0]) || b[1] - a[1]],
    ['is its reverse, with ties', array, (a, b) => compare(b[0], a[0])],
    ['is not related to it', array, (a, b) => b[1] - a[1]],
    ['never gives 0', (user) => user, (a, b) => (a.at(-1) + a < b.at(-1) + b ? -1 : 1)],
    ['reads bytes, in reverse', array, { compare: (...keys) => -byteOrder.compare(...keys) }],
    ['reads only a late byte', array, { compare: (a, _, i, b, __, j) => a[i - 8] - b[j - 8] }],
    ['takes objects', (user, score) => ({ user, score }), (a, b) => compare(a.user, b.user)],
    ['changes its arrays', array, (a, b) => a.pop() - b.pop()],
    [
      'changes its objects',
      (user, score) => ({ user, score }),
      (a, b) => compare((a.user += 'x').length, (b.user += 'x').length),
    ],
    ['changes what they hold', (user, score) => [user, [score]], (a, b) => a[1].pop() - b[1].pop()],
  ])('is sorted as by the plain sorter, if the function %s', async (_what, keyOf, sort) => {
    const inputs = [inputOf(keyOf), inputOf(keyOf).slice(0, 100)];
    const plain = await run('plain', { sort, reduce: list }, inputs, 1, {});
    for (const splitBytes of [0, KERNEL_SPLIT_BYTES])
      expect(await run('fast', { sort, reduce: list }, inputs, 1, {}, splitBytes)).toEqual(plain);
  });

  test.each([
    ['near to that of the keys', (a, b) => compare(a[0], b[0])],
    ['not related to it', (a, b) => b[1] - a[1]],
  ])('decodes a key only a few times, for an order %s', async (_what, sort) => {
    const read = vi.spyOn(autoKey, 'read');
    onTestFinished(() => read.mockRestore());
    await run('fast', { sort, reduce: list }, [inputOf(array)], 1, {});
    expect(read.mock.calls.length / SIZE).toBeGreaterThan(1);
    expect(read.mock.calls.length / SIZE).toBeLessThan(8);
  });

  test('holds no long key, since thousands of those could fill the heap', () => {
    const decode = vi.fn(() => 'key');
    const key = decodedKey({ decode, hasPlainKeys: true }, new Uint8Array(1000), 0, 1000);
    expect(decode).not.toHaveBeenCalled();
    expect([key(), key()]).toEqual(['key', 'key']);
    expect(decode).toHaveBeenCalledTimes(2);
  });

  test("gives the function the keys of a job's own codec as that makes them", async () => {
    const mapOutputKey = {
      ...writables.text,
      write: ([text], out) => writables.text.write(text, out),
      read: (...range) => /(?<score>\d+)/.exec(writables.text.read(...range)),
    };
    const sort = (a, b) => b.groups.score - a.groups.score;
    const job = { codecs: { mapOutputKey }, sort, reduce: ([text]) => [[text, null]] };
    const pairs = ['9', '10', '2'].map((text) => [[text], 0]);
    const { output } = await run('fast', job, [pairs], 1, {});
    expect(output.map(([text]) => text)).toEqual(['10', '9', '2']);
  });

  test('gives a combiner each key once, though the values are left unsorted', async () => {
    const pairs = Array.from({ length: MANY_ENTRIES }, (_, i) => [fieldsOf(i % 500), -i]);
    const combine = (key, values) => [[key, [...values].reduce((sum, value) => sum + value)]];
    const job = { sort: (a, b) => b[1] - a[1], combine, reduce: list };
    const plain = await run('plain', job, [pairs], 1, {});
    expect(plain.counters.COMBINE_OUTPUT_RECORDS).toBe(500n);
    expect(await run('fast', job, [pairs], 1, {})).toEqual(plain);
  });

  test.each([false, true])(
    'names the function that fails while the chunks are merged (combiner: %s)',
    async (combines) => {
      // Only the least key of the first chunk and that of the last have this score.
      const pairs = inputOf(array)
        .with(1, [['first', 1000], 0])
        .with(-2, [['last', 1000], 0]);
      const sort = (a, b) => (a[1] + b[1] === 2000 ? NaN : b[1] - a[1]);
      const job = { sort, combine: combines ? (key, [value]) => [[key, value]] : undefined };
      await expect(run('fast', job, [pairs], 1, {})).rejects.toThrow(
        /^sort failed on the keys .*1000.*1000.*It returned NaN/s,
      );
    },
  );
});
