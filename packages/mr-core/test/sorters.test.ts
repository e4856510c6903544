import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { autoKey, autoValue, byteOrder, concatBytes, writables } from '@howdah/io';
import { jobId } from '@howdah/contracts';
import { Counter } from '../src/counters.js';
import { resolveJob } from '../src/job/job.js';
import { memoryScratch } from '../src/launcher/memory-scratch.js';
import { LocalRunner } from '../src/local/local-runner.js';
import { readJobSettings } from '../src/settings.js';
import { FastSorter, KERNEL_SPLIT_BYTES } from '../src/sort/fast/fast-sorter.js';
import { CHUNK_ENTRIES } from '../src/sort/fast/comparator-sort.js';
import { MANY_ENTRIES } from '../src/sort/fast/sorted-partitions.js';
import { readMapOutput } from '../src/sort/map-output-file.js';
import { PlainCollector } from '../src/sort/plain/collector.js';
import { plainSorter } from '../src/sort/plain/plain-sorter.js';
import { TRIAL_VALUES } from '../src/task/fast/lone-values.js';

/** Runs a job with one map for each array of pairs, and returns all that the sorter has a part in. */
async function run(sorter, definition, inputs, reduces, conf, sizeBytes = 0) {
  const output = [];
  const input = {
    async *read({ split }) {
      const pairs = inputs[split.offset];
      const [key, value] = [0, 1].map((part) => (i) => pairs[i][part]);
      yield { length: pairs.length, key, value, offset: (i) => i, raw: (i) => pairs[i] };
    },
  };
  const writer = { collect: (...pair) => output.push(pair), isFull: false, close: async () => {} };
  const job = resolveJob({ ...definition, input, output: { open: async () => writer } });
  const scratches = [];
  const spills = inputs.map(() => 0);
  const runner = new LocalRunner({
    local: {
      id: jobId(0, 1),
      conf: { ...conf, 'howdah.map.sorter': sorter },
      bundle: { code: '' },
      maps: inputs.length,
      reduces,
    },
    splits: inputs.map((_, offset) => ({
      file: { scheme: 'test', path: '/in' },
      offset,
      sizeBytes,
    })),
    loader: { load: async () => [job] },
    access: { fileSystems: [] },
    clock: { now: () => 0 },
    spaceFor() {
      const scratch = memoryScratch();
      const task = scratches.push(scratch) - 1;
      function create(name) {
        if (name.startsWith('spill')) spills[task]++;
        return scratch.create(name);
      }
      return { scratch: { ...scratch, create } };
    },
  });
  const counters = {};
  for (const [type, count] of Object.entries({ map: inputs.length, reduce: reduces })) {
    for (let task = 0; task < count; task++) {
      for (const { name, value } of await runner.runTask(type, task))
        counters[name] = (counters[name] ?? 0n) + value;
    }
  }
  const segments = inputs.map((_, map) =>
    Array.from({ length: reduces }, (_, partition) =>
      Buffer.from(concatBytes([...readMapOutput(scratches[map], partition).chunks])).toString(
        'hex',
      ),
    ),
  );
  return { segments, output, counters, mostSpills: Math.max(...spills) };
}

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

  test('decodes a key a few times, whatever the order, and not for every comparison', async () => {
    for (const sort of [(a, b) => compare(a[0], b[0]), (a, b) => b[1] - a[1]]) {
      let reads = 0;
      const mapOutputKey = { ...autoKey, read: (...range) => (reads++, autoKey.read(...range)) };
      await run('fast', { codecs: { mapOutputKey }, sort, reduce: list }, [inputOf(array)], 1, {});
      expect(reads / SIZE).toBeLessThan(8);
    }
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
      const job = { sort, combine: combines ? distinct : undefined };
      await expect(run('fast', job, [pairs], 1, {})).rejects.toThrow(
        /^sort failed on the keys .*1000.*1000.*It returned NaN/s,
      );
    },
  );
});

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
