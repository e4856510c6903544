import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import * as api from '@howdah/job-api';
import { declaredEncoding } from '../src/formats/encodings.js';
import { readPairs, readValues } from './support.js';

const { bytesInput, csvInput, keyValueBytesInput, keyValueTextInput, textInput } = api;
const named = (encoding, more) => ({ 'howdah.input.encoding': encoding, ...more });
const asText = (value) => (value instanceof Uint8Array ? Buffer.from(value).toString() : value);
const latin1 = (text) => Buffer.from(text, 'latin1');
const SAVED = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
};

describe.each(Object.entries(SAVED))('the byte order mark of %s', (_name, save) => {
  test.each([
    ['textInput', 'ü\r\nĊ\nü', ['ü', 'Ċ', 'ü']],
    ['bytesInput', 'ü\r\nĊ\nü', ['ü', 'Ċ', 'ü']],
    ['nLineInput', 'ü\r\nĊ\nü', ['ü', 'Ċ', 'ü']],
    ['keyValueTextInput', 'a\tü\nb\tĊ\n', ['ü', 'Ċ']],
    ['jsonLinesInput', '"ü"\n"Ċ"\n', ['ü', 'Ċ']],
    ['csvInput', 'ü\nĊ\nü\n', [{ ü: 'Ċ' }, { ü: 'ü' }]],
  ])('wins over the encoding that is named, in every split of %s', async (format, text, values) => {
    const file = save(`\ufeff${text}`);
    for (const label of ['utf-8', 'windows-1252', 'utf-16le']) {
      for (const splitBytes of [1, 4, 100]) {
        const options = { conf: named(label), splitBytes, chunkBytes: 1 };
        expect((await readValues(api[format], file, options)).map(asText)).toEqual(values);
        const packed = await readValues(api[format], gzipSync(file), { ...options, name: 'a.gz' });
        expect(packed.map(asText)).toEqual(values);
      }
    }
  });
});

test.each(['bytesInput', 'nLineBytesInput'])(
  '%s passes on lines of bytes that only open as a mark does',
  async (format) => {
    for (const lines of [
      ['\xff\xfe\tz', '\xff\xfe\t\0'],
      ['\xfe\xffab', 'c'],
    ]) {
      const values = await readValues(api[format], latin1(`${lines.join('\n')}\n`), {
        splitBytes: 3,
      });
      expect(values.map((bytes) => Buffer.from(bytes).toString('latin1'))).toEqual(lines);
    }
  },
);

test("a job's own format that cuts a UTF-16 file, and reads it through ours, fails", () => {
  const own = { isSplittable: () => true, read: textInput.read };
  const file = SAVED['utf-16le']('\ufeffa\nb\n');
  return expect(readValues(own, file, { splitBytes: 4 })).rejects.toThrow(/one map must read it/);
});

test.each(['utf-16le', 'utf-16be'])(
  '%s with no mark is refused until it is named',
  async (label) => {
    for (const line of ['one two', 'один два']) {
      const file = SAVED[label](`${line}\n`);
      await expect(readValues(bytesInput, file)).rejects.toThrow(`--encoding ${label}`);
      expect(await readValues(textInput, file, { conf: named(label) })).toEqual([line]);
    }
  },
);

test.each(['fffe0000 61000000 0a000000', '0000feff 00000061 0000000a'])(
  'UTF-32 is refused',
  (hex) =>
    expect(readValues(textInput, Buffer.from(hex.replaceAll(' ', ''), 'hex'))).rejects.toThrow(
      /UTF-32/,
    ),
);

test('bytes are given as UTF-8 if their encoding is named, and else as they are', async () => {
  const file = latin1('é\n\nü');
  const pairs = await readPairs(bytesInput, { file }, { conf: named('latin1') });
  expect(pairs.map((pair) => pair.map(asText))).toEqual([
    [0, 'é'],
    [2, ''],
    [3, 'ü'],
  ]);
  expect((await readValues(bytesInput, file)).map((line) => [...line])).toEqual([
    [0xe9],
    [],
    [0xfc],
  ]);
});

test.each([
  ['windows-1252', '§', latin1('é§b§c'), ['é', 'b§c']],
  // The second byte of this letter is that of the separator.
  ['shift_jis', '|', Buffer.from('837c7c62', 'hex'), ['ポ', 'b']],
])(
  'in %s, a key ends at the letter %s and not at its UTF-8',
  async (label, separator, file, pair) => {
    const conf = named(label, { 'key.value.separator.in.input.line': separator });
    for (const format of [keyValueTextInput, keyValueBytesInput]) {
      expect((await readPairs(format, { file }, { conf }))[0].map(asText)).toEqual(pair);
    }
  },
);

describe('an encoding for each input', () => {
  const files = { 'a.txt': 'é', 'old.txt': latin1('é') };
  const valuesOf = async (format, conf, given = files) =>
    (await readPairs(format, given, { conf })).map(([, value]) => value);

  test.each(['old.txt=latin1', 'latin1,a.txt=utf-8', '*.txt=latin1,in/a.txt=utf8'])(
    'is named by %s',
    async (list) => expect(await valuesOf(textInput, named(list))).toEqual(['é', 'é']),
  );

  test("is named by its format, over the job's but under a file's own", async () => {
    const conf = named('utf-16le,a.txt=utf-8');
    expect(await valuesOf(textInput.with({ encoding: 'latin1' }), conf)).toEqual(['é', 'é']);
    const table = { 'a.txt': 'x\né', 'old.txt': latin1('x\né') };
    const format = csvInput.with({ encoding: 'latin1' }).with({ columns: ['x'] });
    expect(await valuesOf(format, conf, table)).toEqual([{ x: 'é' }, { x: 'é' }]);
  });

  test.each([
    ['people', true],
    ['a,b.txt', true],
    ['./year=1/', true],
    ['../data/year=1/a?b.*', true],
    ['hdfs:/data', true],
    ['/year=1', false],
    ['b.txt', false],
    ['ata', false],
  ])('%s fits a file: %s', (input, fits) => {
    const file = { path: '/data/year=1/a,b.txt', inputName: 'people' };
    expect(declaredEncoding(file, named(`utf-8,${input}=gbk`))).toBe(fits ? 'gbk' : 'utf-8');
  });

  test.each([
    ['missing.txt=latin1', /fits no input file/],
    ['in=latin1', /fits both \/in and \/in\/in/],
    ['a=klingon', /"klingon" is not an encoding/],
    ['latin1,gbk', /not an encoding/],
  ])('%s is refused', (list, message) =>
    expect(valuesOf(textInput, named(list), { a: '', in: '' })).rejects.toThrow(message),
  );
});

test('a format takes a record delimiter of its own, and no unknown option', async () => {
  expect(await readValues(textInput.with({ recordDelimiter: ';' }), 'a;b')).toEqual(['a', 'b']);
  expect(() => textInput.with({ charset: 'gbk' })).toThrow(/no option "charset"/);
});
