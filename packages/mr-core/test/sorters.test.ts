import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { autoKey, autoValue, byteOrder, writables } from '@howdah/io';
import { Counter } from '../src/counters.js';
import { readJobSettings } from '../src/settings.js';
import { FastSorter, KERNEL_SPLIT_BYTES } from '../src/sort/fast/fast-sorter.js';
import { MANY_ENTRIES } from '../src/sort/fast/sorted-partitions.js';
import { PlainCollector } from '../src/sort/plain/collector.js';
import { plainSorter } from '../src/sort/plain/plain-sorter.js';
import { TRIAL_VALUES } from '../src/task/fast/lone-values.js';
import { run } from './run-with-sorter.js';

// Few letters and a shared prefix, so that many records are equal or nearly so.
const word = fc
  .tuple(
    fc.constantFrom('', 'prefix-'),
    fc.string({ unit: fc.constantFrom('\0', 'a', 'A', 'é'), maxLength: 3 }),
  )
  .map((parts) => parts.join(''));
// The long one is larger than all but the largest buffer.
const text = fc.oneof(
  { weight: 40, arbitrary: word },
  word.map((end) => 'x'.repeat(3000) + end),
);
const integer = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.integer());
const anything = fc.oneof(
  text,
  integer,
  fc.double(),
  fc.bigInt(),
  fc.constantFrom(null, true),
  fc.uint8Array({ maxLength: 4 }),
  fc.tuple(word, integer),
);
const lowerCase = (...range) => writables.text.read(...range).toLowerCase();
const compare = (a, b) => (a < b ? -1 : Number(a > b));
/** Its order calls some different strings equal. */
const anyCase = {
  ...writables.text,
  hash: (...range) => lowerCase(...range).length,
  order: {
    compare: (...both) => compare(lowerCase(...both.slice(0, 3)), lowerCase(...both.slice(3))),
  },
};
const types = [
  { codec: writables.text, values: text },
  { codec: writables.int, values: integer },
  { codec: writables.vint, values: integer },
  { codec: anyCase, values: text },
];
const byLength = (a, b) => String(a).length - String(b).length;

/** It gives the same result however often it runs, as a combiner must. */
function* distinct(key, values) {
  const byText = new Map([...values].map((value) => [fc.stringify(value), value]));
  for (const value of byText.values()) yield [key, value];
}

const scenarios = fc
  .record({
    key: fc.constantFrom({ codec: autoKey, values: anything }, ...types),
    value: fc.constantFrom({ codec: autoValue, values: anything }, ...types),
  })
  .chain(({ key, value }) =>
    fc.record({
      codecs: fc.constant({ mapOutputKey: key.codec, mapOutputValue: value.codec }),
      inputs: fc.array(
        fc.array(fc.tuple(key.values, value.values), { maxLength: 150, size: 'max' }),
        { minLength: 1, maxLength: 3 },
      ),
      order: fc.constantFrom(
        {},
        { sort: byLength },
        { sort: { compare: (...keys) => -key.codec.order.compare(...keys) } },
        { sort: byLength, group: byLength, partition: (key, count) => String(key).length % count },
      ),
      // Which of several equal keys a combiner would keep depends on when it runs.
      combine:
        key.codec === anyCase ? fc.constant(undefined) : fc.constantFrom(undefined, distinct),
      reduces: fc.integer({ min: 1, max: 4 }),
      splitBytes: fc.constantFrom(0, KERNEL_SPLIT_BYTES),
      conf: fc.record({
        'io.sort.mb': fc.constantFrom('0.0001', '0.0005', '0.002', '1'),
        'io.sort.spill.percent': fc.constantFrom('0.3', '0.8', '1'),
        'io.sort.factor': fc.constantFrom('2', '3', '10'),
        'mapred.compress.map.output': fc.constantFrom('false', 'true'),
        // Not Snappy, whose bytes depend on what the process has compressed before.
        'mapred.map.output.compression.codec': fc.constantFrom('deflate', 'gzip'),
        'mapred.job.reduce.total.mem.bytes': fc.constantFrom('1', '100000000'),
        // Otherwise a map with two spills would be combined less than one with three.
        'min.num.spills.for.combine': fc.constant('1'),
      }),
    }),
  );

/** These count the work of spilling, and the fast buffer holds more records before it spills. */
const SPILL_COUNTERS = ['SPILLED_RECORDS', 'COMBINE_INPUT_RECORDS', 'COMBINE_OUTPUT_RECORDS'];

test('the plain and the fast sorter give the same map output, values and counters (MR-1)', async () => {
  const spillCounts = new Set();
  await fc.assert(
    fc.asyncProperty(scenarios, async (scenario) => {
      const { codecs, inputs, order, combine, reduces, conf, splitBytes } = scenario;
      const job = { codecs, ...order, combine, reduce: (key, values) => [[key, [...values]]] };
      const plain = await run('plain', job, inputs, reduces, conf, splitBytes);
      const fast = await run('fast', job, inputs, reduces, conf, splitBytes);
      expect(fast.segments).toEqual(plain.segments);
      expect(fast.output).toEqual(plain.output);
      if (Math.max(plain.mostSpills, fast.mostSpills) > 1)
        for (const name of SPILL_COUNTERS) plain.counters[name] = fast.counters[name] = 0n;
      expect(fast.counters).toEqual(plain.counters);
      expect(plain.counters.MAP_OUTPUT_RECORDS).toBe(BigInt(inputs.flat().length));
      spillCounts.add(Math.min(plain.mostSpills, fast.mostSpills) > 10 ? 'many' : plain.mostSpills);
    }),
    { numRuns: 160 },
  );
  expect([...spillCounts]).toEqual(expect.arrayContaining([1, 'many']));
});

test.each(['plain', 'fast'])(
  'with the %s sorter, records that tie in their codecs are in the order of their bytes',
  async (sorter) => {
    const codecs = { mapOutputKey: anyCase, mapOutputValue: anyCase };
    const job = { codecs, reduce: (key, values) => [[key, [...values].join('')]] };
    const pairs = ['ax', 'aX', 'Ax', 'AX'].map((letters) => [...letters]);
    for (const inputs of [[pairs], [pairs.toReversed()], pairs.map((pair) => [pair])])
      expect((await run(sorter, job, inputs, 1, {})).output).toEqual([['A', 'XxXx']]);
  },
);

describe.each([0, KERNEL_SPLIT_BYTES])(
  'in a split of %i bytes, a key with one value',
  (splitBytes) => {
    // Every tenth key comes twice with one value, and every seventh has a second value.
    const keys = Array.from({ length: 6 * TRIAL_VALUES }, (_, i) => ['key', i]);
    const pairs = [
      ...keys.map((key) => [key, 1]),
      ...keys.filter(([, i]) => i % 10 === 0).map((key) => [key, 1]),
      ...keys.filter(([, i]) => i % 7 === 0).map((key) => [key, 2]),
    ];
    const sum = (key, counts) => [[key, [...counts].reduce((a, b) => a + b)]];
    /** The map emits more than this, and both of its sorters combine the spills as they merge them. */
    const small = { 'io.sort.mb': '0.2', 'min.num.spills.for.combine': '1' };
    const both = (combine, conf) =>
      Promise.all(
        ['plain', 'fast'].map((one) => run(one, { combine }, [pairs], 1, conf, splitBytes)),
      );

    test('goes through the combiner in a map that Hadoop would spill once', async () => {
      const [plain, fast] = await both(sum, {});
      expect(fast.counters).toEqual(plain.counters);
      expect(fast.counters.COMBINE_INPUT_RECORDS).toBe(BigInt(pairs.length));
    });

    test.each([sum, async (...both) => sum(...both)])('is copied in a larger one', async (add) => {
      const [plain, fast] = await both(add, small);
      expect(fast.segments).toEqual(plain.segments);
      expect(fast.counters.COMBINE_INPUT_RECORDS).toBeLessThan(1.5 * pairs.length);
    });

    test.each([
      ['drops', (key, counts) => sum(key, counts).filter(([, total]) => total > 1)],
      ['changes', (key, counts) => [[key, String([...counts].length)]]],
      ['repeats', (key, counts) => [...counts].flatMap((count) => [0, count].map((n) => [key, n]))],
    ])('always goes to a combiner that %s it', async (_what, combine) => {
      const once = { ...small, 'min.num.spills.for.combine': '100' };
      const [, fast] = await both(combine, once);
      expect(fast.counters.COMBINE_INPUT_RECORDS).toBe(BigInt(pairs.length));
    });

    test('is copied in order while the spill is written out in pieces', async () => {
      const long = keys.map((key) => [key, key[1] % 50 ? 'v'.repeat(900) : 'repeated']);
      const input = [...long, ...long.filter(([, value]) => value === 'repeated')];
      const job = { combine: (key, [first]) => [[key, first]] };
      const { output, counters } = await run(
        'fast',
        job,
        [input],
        1,
        {
          'io.sort.mb': '5',
          'min.num.spills.for.combine': '1',
        },
        splitBytes,
      );
      expect(output).toEqual(long);
      expect(counters.COMBINE_INPUT_RECORDS).toBeLessThan(1.5 * input.length);
    });
  },
);

test.each([0, KERNEL_SPLIT_BYTES])(
  'the values of a large spill are sorted, unless they go to a combiner (%i)',
  async (splitBytes) => {
    const pairs = Array.from({ length: MANY_ENTRIES }, (_, i) => [['b', 'a', 'c'][i % 3], -i]);
    const first = (key, [value]) => [[key, value]];
    const outputOf = async (job) =>
      (await run('fast', job, [pairs], 1, {}, splitBytes)).output.join(' ');
    expect(await outputOf({ reduce: first })).toBe('a,-99997 b,-99999 c,-99998');
    expect(await outputOf({ combine: first })).toBe('a,-1 b,0 c,-2');
  },
);

test('howdah.map.sorter chooses the sorter, which is the fast one by default', async () => {
  const spies = [plainSorter, FastSorter.prototype].map((sorter) => vi.spyOn(sorter, 'collector'));
  const calls = () => spies.map((spy) => spy.mock.calls.length);
  try {
    await run('plain', {}, [[]], 1, {});
    expect(calls()).toEqual([1, 0]);
    await run('fast', {}, [[]], 1, {});
    expect(calls()).toEqual([1, 1]);
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  expect(readJobSettings({}).sorter).toBe('fast');
  expect(() => readJobSettings({ 'howdah.map.sorter': 'quick' })).toThrow(/one of fast, plain/);
});

test('the plain collector spills at its threshold, and its buffer shrinks after a long record', async () => {
  const spilled = [];
  const collector = new PlainCollector({
    codecs: { key: writables.null, value: writables.textBytes },
    order: { key: byteOrder, value: byteOrder },
    partitioner: () => 0,
    partitionCount: 1,
    bufferBytes: 2000,
    spillFraction: 0.5,
    outputBytes: new Counter(),
    spills: {
      async write([cursor]) {
        let records = 0;
        while (cursor.next()) records++;
        spilled.push({ records, fits: cursor.bytes.length <= 2000 });
      },
    },
  });
  // With its length and its 96 bytes of index, a value of 103 bytes takes 200, and an empty one 97.
  for (const length of [...Array(5).fill(103), 9000, ...Array(11).fill(0)]) {
    collector.collect(null, new Uint8Array(length));
    if (collector.isFull) await collector.drain();
  }
  expect(spilled).toEqual([
    { records: 5, fits: true },
    { records: 1, fits: false },
    { records: 11, fits: true },
  ]);
});
