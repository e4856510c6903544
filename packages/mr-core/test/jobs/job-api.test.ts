import { describe, expect, test } from 'vitest';
import { keyValueBytesInput, keyValueTextInput, writables } from '@howdah/job-api';
import { sum, withCluster, wordCount, words } from '../../../cluster/test/support.js';

const run = (job, content, request) => withCluster({}, ({ run }) => run(job, content, request));
const later = () => Promise.resolve();

describe('functions', () => {
  test.each([
    ['an array', (_, line) => [[line, 1]]],
    ['a promise', async (_, line) => later().then(() => [[line, 1]])],
    [
      'an async generator',
      async function* (_, line) {
        await later();
        yield [line, 1];
      },
    ],
  ])('may return %s', async (_name, map) => {
    expect((await run({ map, reduce: sum }, 'b\na\nb\n')).text).toBe('a\t1\nb\t2\n');
  });

  test('a job with only a map is map-only, and keeps its order (MR-4)', async () => {
    const { files } = await run({ map: (offset, line) => [[line, offset]] }, 'b\na\n');
    expect(files).toEqual({ _SUCCESS: '', 'part-m-00000': 'b\t0\na\t2\n' });
  });

  test('with no reducers, neither combine nor reduce runs (MR-4)', async () => {
    expect((await run(wordCount, 'b b\n', { reducers: 0 })).text).toBe('b\t1\nb\t1\n');
  });

  test('an empty file gives empty parts', async () => {
    const { files } = await run(wordCount, '', { reducers: 2 });
    expect(files).toEqual({ _SUCCESS: '', 'part-r-00000': '', 'part-r-00001': '' });
  });

  test('a reducer may leave values unread', async () => {
    expect(
      (await run({ map: words, reduce: (word, [first]) => [[word, first]] }, 'a a a b b')).text,
    ).toBe('a\t1\nb\t1\n');
  });

  test('the context carries the configuration, the file and exact counters (MR-6)', async () => {
    const job = {
      conf: { greeting: 'hello', kept: 'yes', 'mapreduce.job.reduces': '3' },
      *map(_offset, _line, { conf, inputFile, counter }) {
        counter('mine', 'big').increment(Number.MAX_SAFE_INTEGER);
        counter('mine', 'big').increment(2n);
        yield [conf.greeting + conf.kept, inputFile];
      },
    };
    const { files, counters } = await run(job, 'a\nb\n', { conf: { greeting: 'hi' }, reducers: 1 });
    expect(files).toEqual({ _SUCCESS: '', 'part-r-00000': 'hiyes\t/in1.txt\n'.repeat(2) });
    expect(counters.big).toBe(18014398509481986n);
  });
});

describe('data', () => {
  test('bytes that are not UTF-8 pass through unchanged (MR-5)', async () => {
    await withCluster({}, async ({ run, read }) => {
      await run({ input: keyValueBytesInput }, Buffer.from('k\xe9\t\xff\nk\xe8\n', 'latin1'));
      expect((await read('/out1', 'latin1'))['part-r-00000']).toBe('k\xe8\t\nk\xe9\t\xff\n');
    });
  });

  test('text in another encoding fails with its place, or is read when the encoding is named (MR-5)', async () => {
    const content = Buffer.from('ok\ncaf\xe9 \x80\n', 'latin1');
    await expect(run(wordCount, content)).rejects.toThrow(
      /offset 3 of hdfs:\/in1\.txt.*--encoding[^]*caf\\xe9/,
    );
    expect((await run(wordCount, content, { encoding: 'windows-1252' })).text).toBe(
      'café\t1\nok\t1\n€\t1\n',
    );
  });

  test('a SequenceFile that is read as text is not blamed on its encoding', async () => {
    const header = Buffer.from('SEQ\x06\x19org.apache.hadoop.io.Text\xff', 'latin1');
    await expect(run(wordCount, header)).rejects.toThrow(/SequenceFile.*sequenceFileInput/);
  });

  test('UTF-16 is read whole, though its letters hold the byte of a line feed', async () => {
    const content = Buffer.from('\uFEFF\u010A b\r\n\u010A\r\n', 'utf16le');
    const { text } = await run(wordCount, content, {
      encoding: 'utf-16le',
      conf: { 'mapred.max.split.size': '3' },
    });
    expect(text).toBe('b\t1\n\u010A\t2\n');
  });

  test('a byte order mark, CRLF and a missing final newline change nothing', async () => {
    expect((await run({ input: keyValueTextInput }, '\uFEFFcat\t1\r\ncat\t2')).text).toBe(
      'cat\t1\ncat\t2\n',
    );
  });

  test.each([[{}], [{ mapOutputValue: writables.long, outputValue: writables.long }]])(
    '64-bit sums are exact',
    async (codecs) => {
      const add = (key, values) => [[key, [...values].reduce((a, b) => a + b)]];
      const job = { map: (_, line) => [[null, BigInt(line)]], combine: add, reduce: add, codecs };
      expect((await run(job, '9007199254740993\n2\n')).text).toBe('9007199254740995\n');
    },
  );

  test('structured keys group whatever the order of their properties, and numbers sort by value', async () => {
    const job = { map: (_, line) => [[JSON.parse(line), 1]], reduce: sum };
    const { text } = await run(job, '10\n9\n-0\n0\n{"b":1,"a":2}\n{"a":2,"b":1}\n[1,"b"]\n[1]\n');
    expect(text).toBe('0\t2\n9\t1\n10\t1\n[1]\t1\n[1,"b"]\t1\n{"a":2,"b":1}\t2\n');
  });

  test('a key or value may be changed once it is emitted, or kept once it is received', async () => {
    const reused = new Uint8Array(1);
    const job = {
      map: (_, line) => [['k', reused.fill(line.charCodeAt(0))]],
      reduce: (key, values) => [[key, Buffer.concat([...values])]],
    };
    expect((await run(job, 'a\nb\nc\n')).text).toBe('k\tabc\n');
  });

  test('a generator whose next has been wrapped is taken through the wrapper', async () => {
    function map(offset, line) {
      const pairs = words(offset, line);
      const next = pairs.next.bind(pairs);
      pairs.next = () => {
        const { done, value } = next();
        return { done, value: value && [value[0].toUpperCase(), value[1]] };
      };
      return pairs;
    }
    await withCluster({}, async ({ run }) => {
      expect((await run({ map, reduce: sum }, 'a b a\n')).text).toBe('A\t2\nB\t1\n');
    });
  });

  test('lines past the maximum length are skipped, counted and reported', async () => {
    await withCluster({}, async ({ run, eventsOf }) => {
      const conf = { 'mapred.linerecordreader.maxlength': '1000', 'mapred.max.split.size': '700' };
      const { text, counters } = await run(wordCount, `x\n${'a'.repeat(5000)}\ny\n`, { conf });
      expect([text, counters.MAP_SKIPPED_RECORDS]).toEqual(['x\t1\ny\t1\n', 1n]);
      expect(eventsOf('map.line-skipped')).toMatchObject([{ path: 'hdfs:/in1.txt', offset: 2 }]);
    });
  });
});

describe('mistakes', () => {
  test.each([
    [
      'a second loop over the values',
      { map: words, reduce: (key, values) => [[key, [...values].length + [...values].length]] },
      /key "a"[^]*only once/,
    ],
    [
      'the length of the values',
      { map: words, reduce: (key, values) => [[key, values.length]] },
      /no length/,
    ],
    [
      'a combiner that changes its key',
      { map: words, combine: (key) => [[`${key}!`, 1]] },
      /combine failed[^]*"a!"[^]*must keep the key/,
    ],
    ['a lone surrogate', { map: () => [['\uD83D', 1]], reduce: sum }, /offset 0.*surrogate[^]*"a"/],
    ['a forgotten return', { map: () => undefined }, /returned undefined/],
    [
      'a pair that is not in an array',
      { map: (_, line) => [line, 1] },
      /emitted "a", which is not a pair/,
    ],
    ['an undefined value', { map: (_, line) => [[line, undefined]] }, /undefined cannot be stored/],
    [
      'a counter for every word',
      {
        map: (_, _line, { counter }) =>
          Array.from({ length: 200 }, (_, i) => counter('g', `c${i}`)),
      },
      /at most 120 counters/,
    ],
    ['an index into the values', { reduce: (key, all) => [[key, all[0] ?? 0]] }, /no \[0\]/],
    [
      "an array's method on the values",
      { reduce: (key, all) => [[key, all.reduce((a, b) => a + b)]] },
      /no reduce\..*\[\.\.\.values\]/,
    ],
    ['the values as a number', { reduce: (key, all) => [[key, Math.max(all)]] }, /not one number/],
    ['the values as JSON', { reduce: (key, all) => [[key, JSON.stringify(all)]] }, /for\.\.\.of/],
    [
      'for...in over the values',
      {
        *reduce(key, values) {
          for (const value in values) yield [key, value];
        },
      },
      /not for\.\.\.in/,
    ],
    [
      'a pair that a generator returns',
      {
        *map(_offset, line) {
          yield [line, 1];
          return [line, 2];
        },
      },
      /In place of return, write yield/,
    ],
    [
      'pairs that an async generator returns',
      {
        async *reduce(key, values) {
          yield [key, 0];
          return sum(key, values);
        },
      },
      /In place of return, write yield/,
    ],
    ['a setup that is a generator', { *setupMap() {} }, /"setupMap" must be .* not a generator/],
    ['a job that inherits its parts', Object.create({ map: words }), /plain object/],
    ['a map in place of a job', words, /plain object/],
    ['a misspelt part', { map: words, reducer: sum }, /no part called "reducer"/],
    ['a part of the wrong type', { map: 'words' }, /"map" must be a function/],
  ])('%s is an error', async (_name, job, message) => {
    await expect(run(job, 'a\n')).rejects.toThrow(message);
  });

  test("values that are kept past their key's call are an error, not another key's values", async () => {
    let kept;
    const job = {
      map: words,
      reduce: (key, values) => [[key, key === 'a' ? !(kept = values) : [...kept]]],
    };
    await expect(run(job, 'a b\n')).rejects.toThrow(/values are gone/);
  });

  test.each([
    [{ 'io.sort.mb': 'lots' }, /io.sort.mb must be a number/],
    [{ 'io.sort.factor': '5', 'mapreduce.task.io.sort.factor': '6' }, /one setting/],
    [{ 'howdah.input.encoding': 'klingon' }, /not an encoding/],
  ])('%j is refused before any task runs', async (conf, message) => {
    await withCluster({}, async ({ run, eventsOf }) => {
      await expect(run(wordCount, 'a', { conf })).rejects.toThrow(message);
      expect(eventsOf('job.submitted')).toEqual([]);
    });
  });
});
