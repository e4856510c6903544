import { gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as api from '@howdah/job-api';
import { configuredInput, configuredOutput } from '../src/formats/class-names.js';
import { compressed, readPairs, readSplits, readValues, writePairs } from './support.js';

const { csvOutput, jsonLinesInput, jsonLinesOutput, nLineInput, textInput, textOutput, writables } =
  api;
const size = fc.integer({ min: 1, max: 30 });
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');

describe('N-line input', () => {
  test('gives each map N of the lines that text input gives', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', 'é', '\n', '\r', '\ufeff'),
      maxLength: 30,
      size: 'max',
    });
    await fc.assert(
      fc.asyncProperty(
        text,
        fc.integer({ min: 1, max: 4 }),
        size,
        async (file, count, chunkBytes) => {
          const lines = await readPairs(textInput, { file });
          const conf = { 'mapred.line.input.format.linespermap': String(count) };
          const maps = Array.from({ length: Math.ceil(lines.length / count) || 1 }, (_, i) =>
            lines.slice(i * count, (i + 1) * count),
          );
          expect(await readSplits(nLineInput, { file }, { conf, chunkBytes })).toEqual(maps);
        },
      ),
      { examples: [['\na\nb', 1, 1]] },
    );
  });

  test.each([
    ['a.gz', gzipSync],
    ['utf-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('gives each map N lines of the file %s too', async (name, save) => {
    const conf = { 'mapred.line.input.format.linespermap': '2' };
    for (const count of [0, 1, 2, 3, 200]) {
      const maps = await readSplits(nLineInput, { [name]: save('a\n'.repeat(count)) }, { conf });
      const plain = await readSplits(nLineInput, { file: 'a\n'.repeat(count) }, { conf });
      const lines = (map) => map.map(([, line]) => line);
      expect(maps.map(lines)).toEqual(plain.map(lines));
    }
  });

  test('refuses to make more maps than a job may have', () =>
    expect(readSplits(nLineInput, { file: '\n'.repeat(100_001) })).rejects.toThrow(
      /over 100000 maps/,
    ));
});

describe('JSON Lines', () => {
  test('values come back the same, whatever the line ends, splits and chunks', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.jsonValue({ maxDepth: 2 })),
        lineEnd,
        size,
        size,
        async (values, end, splitBytes, chunkBytes) => {
          const { part } = await writePairs(
            jsonLinesOutput,
            values.map((value) => [null, value]),
          );
          const saved = `\ufeff${part.toString().replaceAll('\n', `${end} ${end}`)}`.replace(
            /[\r\n ]+$/,
            '',
          );
          expect(await readValues(jsonLinesInput, saved, { splitBytes, chunkBytes })).toEqual(
            values,
          );
        },
      ),
      { numRuns: 50 },
    );
  });

  test('a 64-bit id keeps every digit', async () => {
    const line =
      '{"id":9007199254740993,"safe":9007199254740991,"pi":3.14159265358979323,"a":1,"a":2,"__proto__":{"b":1}}';
    const [value] = await readValues(jsonLinesInput, line);
    expect(Object.entries(value)).toEqual([
      ['id', 9007199254740993n],
      ['safe', 9007199254740991],
      ['pi', Math.PI],
      ['a', 2],
      ['__proto__', { b: 1 }],
    ]);
  });

  test.each([0, 1, 3, 300])('so does one that is %d arrays and objects deep', async (depth) => {
    const line = `${'[0.5,{"a":'.repeat(depth)}-9007199254740993${'}]'.repeat(depth)}`;
    let [value] = await readValues(jsonLinesInput, line);
    for (let level = 0; level < depth; level++) value = value[1].a;
    expect(value).toBe(-9007199254740993n);
  });

  test("Python's NaN and infinities are numbers, and joined files may each have a byte order mark", async () => {
    const file =
      '\ufeff[NaN, Infinity, -Infinity, "a \\" NaN", 9007199254740993]\n\ufeff{"NaN": 1}\n';
    expect(await readValues(jsonLinesInput, file)).toEqual([
      [NaN, Infinity, -Infinity, 'a " NaN', 9007199254740993n],
      { NaN: 1 },
    ]);
    for (const line of ['[NaNa]', '{NaN: 1}', '[1Infinity]', '{"a": 1},'])
      await expect(readValues(jsonLinesInput, line)).rejects.toThrow(/not JSON/);
  });

  test('a value over several lines is explained', () =>
    expect(readValues(jsonLinesInput, '[\n{"a":1}\n]')).rejects.toThrow(
      /not JSON.*one whole JSON value/,
    ));

  test('a key is written beside its value', async () => {
    const { part } = await writePairs(jsonLinesOutput, [
      ['a\n', { n: 2n ** 63n }],
      [Buffer.from('é'), null],
    ]);
    expect(part.toString()).toBe(
      '{"key":"a\\n","value":{"n":9223372036854775808}}\n{"key":"é","value":null}\n',
    );
    const declared = await writePairs(jsonLinesOutput, [[Buffer.from('k'), 7n]], {
      codecs: { key: writables.textBytes, value: writables.long },
    });
    expect(declared.part.toString()).toBe('{"key":"k","value":7}\n');
  });

  test('a Map is an object and a Set an array, unless two keys would be one name', async () => {
    const value = new Map().set('b', new Set([2, 1])).set(7, new Map());
    const { part } = await writePairs(jsonLinesOutput, [[null, value]]);
    expect(part.toString()).toBe('{"7":{},"b":[1,2]}\n');
    await expect(writePairs(jsonLinesOutput, [[null, value.set('7', 0)]])).rejects.toThrow(
      /one name in JSON/,
    );
  });

  test('a value is written as by JSON.stringify, whatever it holds', () => {
    const name = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('7', '"\\', '\0\n\x7f'));
    const usual = fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((number) => number + 0);
    const values = [name, usual, fc.constantFrom(null, true, false)];
    return fc.assert(
      fc.asyncProperty(fc.anything({ key: name, values }), async (value) => {
        const { part } = await writePairs(jsonLinesOutput, [['k', value]]);
        expect(part.toString()).toBe(`${JSON.stringify({ key: 'k', value })}\n`);
      }),
    );
  });

  test('numbers that JSON.stringify would alter keep their values inside an array or a Map', async () => {
    const { part } = await writePairs(jsonLinesOutput, [
      [null, [1, -0]],
      [null, new Map([['a', 2 ** 60]])],
    ]);
    expect(part.toString()).toBe('[1,-0]\n{"a":1.152921504606847e+18}\n');
  });

  test.each([
    [NaN],
    [{ a: Infinity }],
    [new Map([['a', NaN]])],
    [{ a: undefined }],
    [new Date(0)],
    [Uint8Array.of(0xe9)],
  ])('%o is refused, not altered', (value) =>
    expect(writePairs(jsonLinesOutput, [[null, value]])).rejects.toMatchObject({
      code: 'BAD_RECORD',
    }),
  );
});

describe('compressed output', () => {
  const pairs = Array.from({ length: 300 }, (_, i) => [i, 'x'.repeat(5000)]);

  test.each([
    [{ 'mapred.output.compress': 'true' }, 'part.deflate', inflateSync],
    [
      {
        'mapreduce.output.fileoutputformat.compress': 'true',
        'mapreduce.output.fileoutputformat.compress.codec':
          'org.apache.hadoop.io.compress.GzipCodec',
      },
      'part.gz',
      gunzipSync,
    ],
  ])('%o gives %s', async (conf, name, unpack) => {
    for (const format of [textOutput, jsonLinesOutput, csvOutput]) {
      const files = await writePairs(format, pairs, { conf });
      expect(Object.keys(files)).toEqual([name]);
      expect(unpack(files[name]).equals((await writePairs(format, pairs)).part)).toBe(true);
    }
  });

  test('a codec that cannot be written is refused before the job starts', () => {
    for (const format of [
      textOutput,
      jsonLinesOutput,
      csvOutput,
      api.sequenceFileOutput,
      api.mapFileOutput,
    ]) {
      expect(() => format.check(compressed('bzip2'))).toThrow(/cannot write/);
      expect(() => format.check(compressed('gzip', 'BLOCKS'))).toThrow(
        /one of NONE, RECORD, BLOCK/,
      );
    }
  });
});

describe("Hadoop's class names", () => {
  test.each([
    ['org.apache.hadoop.mapred.TextInputFormat', textInput, api.bytesInput],
    [
      'org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat',
      api.keyValueTextInput,
      api.keyValueBytesInput,
    ],
    ['org.apache.hadoop.mapred.lib.NLineInputFormat', nLineInput, api.nLineBytesInput],
    ['SequenceFileInputFormat', api.sequenceFileInput, api.sequenceFileAsBytesInput],
    ['SequenceFileAsTextInputFormat', api.sequenceFileAsTextInput, api.sequenceFileAsBytesInput],
  ])('%s', (name, format, inBytes) => {
    expect(configuredInput({ 'mapred.input.format.class': name })).toBe(format);
    expect(configuredInput({ 'mapreduce.job.inputformat.class': name }, { bytes: true })).toBe(
      inBytes,
    );
  });

  test('choose output too', async () => {
    expect(
      configuredOutput({
        'mapreduce.job.outputformat.class':
          'org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat',
      }),
    ).toBe(api.mapFileOutput);
    const nothing = configuredOutput({
      'mapred.output.format.class': 'org.apache.hadoop.mapred.lib.NullOutputFormat',
    });
    expect(await writePairs(nothing, [['a', 1]])).toEqual({});
  });

  test('choose nothing when unset, and are refused when unknown', () => {
    expect([configuredInput({}), configuredOutput({})]).toEqual([undefined, undefined]);
    for (const name of ['com.example.TextInputFormat', 'constructor', 'TextOutputFormat']) {
      expect(() => configuredInput({ 'mapred.input.format.class': name })).toThrow(
        /no input format.*TextInputFormat/,
      );
    }
    expect(() =>
      configuredInput({ 'mapred.input.format.class': 'CsvInputFormat' }, { bytes: true }),
    ).toThrow(/Use TextInputFormat/);
  });
});
