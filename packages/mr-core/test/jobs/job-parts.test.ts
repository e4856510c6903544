import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { byteOrder, writables } from '@howdah/io';
import { hashPartition, keyValueTextInput, named, rangeInput, textOutput } from '@howdah/job-api';
import { testJob } from '@howdah/mr-core';
import { sum, withCluster, wordCount, words } from '../../../cluster/test/support.js';

const run = (job, content, request) => withCluster({}, ({ run }) => run(job, content, request));
const outputOf = async (...args) => (await testJob(...args)).output;
const listed = (key, values) => [[key, [...values]]];

describe('setup and cleanup', () => {
  test('run once around each task, and a cleanup may emit', async () => {
    const steps = [];
    const step = (name, pairs) => () => (steps.push(name), pairs);
    const job = {
      setupMap: async () => void steps.push('setupMap'),
      map: step('map', []),
      cleanupMap: step('cleanupMap', [['k', 1]]),
      setupReduce: step('setupReduce'),
      reduce: step('reduce', []),
      cleanupReduce: step('cleanupReduce', [['end', 2]]),
    };
    expect(await outputOf(job, ['a', 'b'])).toEqual([['end', 2]]);
    expect(steps).toEqual([
      'setupMap',
      'map',
      'map',
      'cleanupMap',
      'setupReduce',
      'reduce',
      'cleanupReduce',
    ]);
  });
});

describe('keys', () => {
  test('go where the partitioner says (MR-2)', async () => {
    const { parts } = await testJob(
      { map: words, partition: (word) => word.length - 1 },
      ['bb a c'],
      { reducers: 3 },
    );
    expect(parts).toEqual([
      [
        ['a', 1],
        ['c', 1],
      ],
      [['bb', 1]],
      [],
    ]);
  });

  test('that the sort calls equal are one group, but are never combined', async () => {
    const sort = (a, b) => b.toLowerCase().localeCompare(a.toLowerCase());
    expect(await outputOf({ map: words, combine: sum, sort, reduce: listed }, ['a b A a'])).toEqual(
      [
        ['b', [1]],
        ['A', [1, 2]],
      ],
    );
  });

  test('may be ordered by their bytes', async () => {
    const sort = { compare: (...ranges) => -byteOrder.compare(...ranges) };
    expect(await outputOf({ map: words, sort, reduce: sum }, ['a b a'])).toEqual([
      ['b', 1],
      ['a', 2],
    ]);
  });

  test('a secondary sort holds through spills, merges and compression (MR-2)', async () => {
    const job = {
      map: (key, value) => [[[key, value], value]],
      partition: ([key], reducers) => hashPartition(key, reducers),
      sort: ([a, x], [b, y]) => a - b || y - x,
      group: ([a], [b]) => a - b,
      reduce: ([key], values) => listed(key, values),
    };
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(5), fc.integer()), { size: 'large' }),
        fc.boolean(),
        async (pairs, isPacked) => {
          const conf = {
            'io.sort.mb': '0.001',
            'io.sort.factor': '3',
            'mapred.compress.map.output': String(isPacked),
          };
          const expected = [0, 2, 4, 1, 3, 5].map((key) => [
            key,
            pairs
              .filter(([k]) => k === key)
              .map(([, value]) => value)
              .sort((x, y) => y - x),
          ]);
          expect(await outputOf(job, pairs, { conf, reducers: 2 })).toEqual(
            expected.filter(([, values]) => values.length > 0),
          );
        },
      ),
      { numRuns: 20 },
    );
  });

  test('a total order sorts across the parts and shares the keys out, even from sorted input (MR-2)', async () => {
    const lines = Array.from({ length: 4000 }, (_, i) => `${i}\n`);
    const job = {
      map: (_offset, line) => [[-Number(line), line]],
      partition: 'total-order',
      reduce: (_key, [line]) => [[line, null]],
    };
    const { files, text } = await run(job, lines.join(''), { reducers: 4 });
    expect(text).toBe(lines.toReversed().join(''));
    expect(
      Object.values(files)
        .slice(1)
        .map((part) => part.split('\n').length - 1),
    ).toEqual([1000, 1000, 1000, 1000]);
  });

  test.each([
    [
      { partition: () => 7 },
      /partition failed on the key "a"[^]*returned 7, not a whole number from 0 to 0/,
    ],
    [{ sort: (a, b) => a > b }, /sort failed on the keys[^]*returned (true|false)/],
    [{ setupMap: () => JSON.parse('{') }, /setupMap failed[^]*SyntaxError/],
    [{ combine: (key) => [named('side', key, 1)] }, /combiner cannot write to a named output/],
    [{ map: () => [named('../up', 1, 1)] }, /"..\/up" cannot name an output/],
    [
      { map: () => Array.from({ length: 65 }, (_, i) => named(`n${i}`, 1, 1)) },
      /at most 64 named outputs/,
    ],
    [
      { map: (_key, _line, { cachedFile }) => cachedFile('stop.txt') },
      /no cached file "stop.txt".*--files/,
    ],
  ])('a mistake in %j is explained', async (parts, message) => {
    await expect(testJob({ map: words, ...parts }, ['a b'])).rejects.toThrow(message);
  });
});

test("a codec of the job's own decides bytes, order, partition and text", async () => {
  const day = {
    ...writables.int,
    className: 'example.Day',
    write: (date, out) => writables.int.write(date / 86_400_000, out),
    read: (...range) => new Date(writables.int.read(...range) * 86_400_000),
    print: (date, out) => out.writeUtf8(date.toISOString().slice(0, 10)),
  };
  const job = {
    map: (_offset, line) => [[new Date(line), 1]],
    reduce: sum,
    codecs: { mapOutputKey: day, outputKey: day },
  };
  expect(
    (await run([job, { codecs: { mapOutputKey: day } }], '2001-02-03\n1969-01-01\n2001-02-03'))
      .text,
  ).toBe('1969-01-01\t1\n2001-02-03\t2\n');
});

test('compressed map output is smaller on the wire, and gives the same result', async () => {
  const content = Array.from({ length: 20_000 }, (_, i) => `word${i}\n`).join('');
  const plain = await run(wordCount, content);
  const packed = await run(wordCount, content, {
    conf: { 'mapreduce.map.output.compress': 'true' },
  });
  expect(packed.text).toBe(plain.text);
  expect(packed.counters.REDUCE_SHUFFLE_BYTES).toBeLessThan(
    plain.counters.REDUCE_SHUFFLE_BYTES / 2n,
  );
});

describe('runners', () => {
  const late = (change) => ({
    async *run(groups) {
      yield Array.from(groups, ([key, values]) => [
        change(key),
        [...values].reduce((a, b) => a + b),
      ]);
    },
  });

  test('drive a whole task, and a combiner may emit its keys late', async () => {
    const map = {
      async *run(batches) {
        for await (const batch of batches)
          for (let i = 0; i < batch.length; i++) yield words(0, batch.value(i));
      },
    };
    expect(
      await outputOf({ map, combine: late(String), reduce: late((key) => `${key}!`) }, [
        'b a',
        'b',
      ]),
    ).toEqual([
      ['a!', 1],
      ['b!', 2],
    ]);
  });

  test('in skipping mode, a runner still sees all the good records in one run', async () => {
    function refuse(word) {
      if (word === 'bad' || word === 'worse') throw new Error(word);
    }
    const map = {
      async *run(batches, { counter }) {
        let lines = 0;
        for await (const batch of batches) {
          for (let i = 0; i < batch.length; i++, lines++) refuse(batch.value(i));
        }
        counter('mine', 'runs').increment();
        yield [
          ['a', lines],
          ['worse', 0],
          ['z', 1],
        ];
      },
    };
    const reduce = {
      async *run(groups) {
        yield [[Array.from(groups, ([key, [value]]) => refuse(key) ?? key + value).join(), null]];
      },
    };
    const conf = {
      'mapred.skip.map.max.skip.records': '1',
      'mapred.skip.reduce.max.skip.groups': '1',
    };
    await withCluster({}, async ({ cluster, hdfs, put, read }) => {
      await put('/in', `${'ok\n'.repeat(300)}bad\n${'ok\n'.repeat(300)}`);
      const { counters } = await cluster.runJob({
        job: { map, reduce },
        input: '/in',
        output: '/out',
        conf,
      });
      expect(await read('/out/_logs/skip')).toEqual({
        'part-m-00000': '900\tbad\n',
        'part-r-00000': 'worse\t0\n',
      });
      await hdfs.delete('/out/_logs', { recursive: true });
      expect((await read('/out'))['part-r-00000']).toBe('a600,z1\n');
      expect(Object.fromEntries(counters.map(({ name, value }) => [name, value]))).toMatchObject({
        runs: 1n,
        MAP_INPUT_RECORDS: 600n,
        MAP_SKIPPED_RECORDS: 1n,
        REDUCE_SKIPPED_GROUPS: 1n,
        REDUCE_SKIPPED_RECORDS: 1n,
      });
    });
  });

  test('a combiner may not emit them out of order', async () => {
    const combine = late((key) => (key === 'a' ? 'b' : 'a'));
    await expect(testJob({ map: words, combine }, ['a b'])).rejects.toThrow(/emitted the key "a"/);
  });
});

describe('several inputs', () => {
  const job = {
    inputs: {
      words: { map: words },
      counts: { input: keyValueTextInput, map: (word, count) => [[word, Number(count)]] },
    },
    reduce: sum,
  };
  const runOn = (input) =>
    withCluster({}, async ({ cluster, put, read }) => {
      await put('/w', 'a b');
      await put('/c', 'a\t10');
      await cluster.runJob({ job, input, output: '/out' });
      return (await read('/out'))['part-r-00000'];
    });

  test.each([[['/w', '/c']], [['counts=/c', 'words=/w']], [{ counts: ['/c'], words: '/w' }]])(
    'are given as %j',
    async (input) => {
      expect(await runOn(input)).toBe('a\t11\nb\t1\n');
    },
  );

  test.each([['/w'], [['/w', '/c', '/c']], [{ words: '/w', count: '/c' }]])(
    '%j is refused',
    async (input) => {
      await expect(runOn(input)).rejects.toThrow(/words=PATH counts=PATH/);
    },
  );

  test('are given to testJob by name', async () => {
    expect(await outputOf(job, { words: ['a'], counts: [['a', '2']] })).toEqual([['a', 3]]);
  });
});

test('a job may make its own input', async () => {
  await withCluster({}, async ({ cluster, read }) => {
    await cluster.runJob({ job: { input: rangeInput(5, 2), reducers: 0 }, output: '/out' });
    expect(await read('/out')).toEqual({
      _SUCCESS: '',
      'part-m-00000': '0\n1\n',
      'part-m-00001': '2\n3\n4\n',
    });
  });
});

test('named outputs are written from map and reduce, in folders too, and only by attempts that win', async () => {
  const job = {
    *map(_offset, line, { attempt }) {
      yield line === 'bad' ? named('rejected', line, attempt.at(-1)) : [line, 1];
      if (attempt.endsWith('_0') && line === 'bad') throw new Error('not yet');
    },
    reduce: (word, ones) => [named(`by-letter/${word}`, word, [...ones].length)],
  };
  await withCluster({}, async ({ cluster, hdfs, put, read }) => {
    await put('/in', 'a\nbad\nb\na');
    await cluster.runJob({ job, input: '/in', output: '/out', reducers: 2 });
    expect(await read('/out/by-letter')).toEqual({ 'a-r-00000': 'a\t2\n', 'b-r-00001': 'b\t1\n' });
    await hdfs.delete('/out/by-letter', { recursive: true });
    expect(await read('/out')).toEqual({
      _SUCCESS: '',
      'part-r-00000': '',
      'part-r-00001': '',
      'rejected-m-00000': 'bad\t1\n',
    });
  });
});

describe('a chain', () => {
  const byCount = { map: (word, count) => [[[count, 5n], word]], reduce: listed, reducers: 1 };

  test('hands each job the very values that the last one emitted, and leaves only the final output', async () => {
    await withCluster({}, async ({ run, hdfs, eventsOf }) => {
      const { files, status } = await run([wordCount, byCount], 'a b c b', { reducers: 3 });
      expect(files).toEqual({ _SUCCESS: '', 'part-r-00000': '[1,5]\t["a","c"]\n[2,5]\t["b"]\n' });
      expect([
        eventsOf('job.submitted').map(({ reduces }) => reduces),
        status.earlier.length,
      ]).toEqual([[3, 1], 1]);
      expect(await hdfs.list('/user/howdah/.staging')).toEqual([]);
    });
  });

  test('reads only its own input in the encoding that is named', async () => {
    await withCluster({}, async ({ run }) => {
      const chain = [{ ...wordCount, output: textOutput }, { map: (_, line) => [[line, null]] }];
      const { text } = await run(chain, Buffer.from('café', 'latin1'), { encoding: 'latin1' });
      expect(text).toBe('café\t1\n');
    });
  });

  test('that fails leaves nothing, and its task can be replayed alone', async () => {
    await withCluster({}, async ({ cluster, put, hdfs, eventsOf }) => {
      await put('/in', 'a b');
      const request = {
        job: [wordCount, { reduce: (word) => JSON.parse(word) }],
        input: '/in',
        output: '/out',
      };
      const { replay } = await cluster.runJob(request).catch((error) => error);
      expect(replay).toBe('2:r_000000');
      await expect(cluster.runJob({ ...request, replay })).rejects.toThrow(
        /^reduce failed on the key "a"/,
      );
      expect((await cluster.runJob({ ...request, replay: '2:m_0' })).counters).toContainEqual(
        expect.objectContaining({ name: 'MAP_INPUT_RECORDS', value: 2n }),
      );
      expect(eventsOf('job.submitted')).toHaveLength(4);
      await expect(hdfs.status('/out')).rejects.toMatchObject({ code: 'NOT_FOUND' });
      expect(await hdfs.list('/user/howdah/.staging')).toEqual([]);
    });
  });

  describe('whose later map fails', () => {
    const refuse = { map: (key, value) => (key === 'a' ? JSON.parse(key) : [[key, value]]) };
    const dates = {
      ...writables.text,
      write: (date, out) => writables.text.write(date.toISOString(), out),
      read: (...place) => new Date(writables.text.read(...place)),
    };
    const date = '"1970-01-01T00:00:00.000Z"';
    const cases = [
      ['plain values', { n: [1.5] }, {}, '{"n":[1.5]}'],
      ['Writables', 7, { outputKey: writables.text, outputValue: writables.int }, '7'],
      ["a codec of the job's own", new Date(0), { outputValue: dates }, date],
    ];

    test.each(cases)('shows the record as it was emitted: %s', (_name, value, codecs, shown) =>
      withCluster({}, async ({ run }) => {
        const chain = [{ map: (_, line) => [[line, value]], codecs }, refuse];
        await expect(run(chain, 'a')).rejects.toThrow(`Record: ["a",${shown}]`);
      }),
    );

    test('shows it so in skipping mode too', () =>
      withCluster({}, async ({ cluster, put }) => {
        await put('/in', 'a');
        const conf = {
          'mapred.skip.map.max.skip.records': '1',
          'mapred.skip.attempts.to.start.skipping': '0',
        };
        const job = [wordCount, refuse];
        const { failures } = await cluster.runJob({ job, input: '/in', output: '/out', conf });
        expect(failures[0].diagnostics).toContain('Record: ["a",1]');
      }));
  });

  test('may be made from the configuration, and runs under testJob too', async () => {
    const doubling = (conf) =>
      Array(Number(conf.rounds)).fill({ map: (key, value) => [[key, 2 * value]] });
    expect(await outputOf(doubling, [['k', 1]], { conf: { rounds: '3' } })).toEqual([['k', 8]]);
  });

  test('may not lose a named output on the way', async () => {
    await expect(testJob([{ map: () => [named('side', 1, 1)] }, {}], ['a'])).rejects.toThrow(
      /Only a chain's last job/,
    );
  });
});
