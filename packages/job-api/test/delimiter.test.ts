import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import * as api from '@howdah/job-api';
import { resolveChain } from '../../mr-core/src/job/chain.js';
import { readValues } from './support.js';

const KEY = 'textinputformat.record.delimiter';
const TEXT = 'Müller\nx§§§b§§§§c\n';
const RECORDS = ['Müller\nx', '§b', '', 'c\n'];

test.each([
  ['UTF-8', 'file', Buffer.from(TEXT), 'utf-8'],
  ['gzip', 'file.gz', gzipSync(TEXT), 'utf-8'],
  ['UTF-16', 'file', Buffer.from(`\ufeff${TEXT}`, 'utf16le'), 'utf-16le'],
  ['windows-1252', 'file', Buffer.from(TEXT, 'latin1'), 'windows-1252'],
])(
  'a record delimiter cuts a file in %s, at every split size',
  async (_kind, name, content, encoding) => {
    const conf = { [KEY]: '§§', 'howdah.input.encoding': encoding };
    for (let splitBytes = 1; splitBytes <= content.length; splitBytes++) {
      const options = { name, conf, splitBytes, chunkBytes: 3 };
      expect(await readValues(api.textInput, content, options)).toEqual(RECORDS);
      const asBytes = await readValues(api.bytesInput, content, options);
      expect(asBytes.map((bytes) => Buffer.from(bytes).toString())).toEqual(RECORDS);
    }
  },
);

test('it lets a JSON value run over several lines', async () => {
  const file = '\x1e{\n"a": 1\n}\n\x1e\n\x1e[2]\n';
  expect(await readValues(api.jsonLinesInput, file, { conf: { [KEY]: '\x1e' } })).toEqual([
    { a: 1 },
    [2],
  ]);
});

test.each(['keyValueTextInput', 'keyValueBytesInput', 'nLineInput', 'nLineBytesInput', 'csvInput'])(
  '%s, to which it does not apply, refuses it',
  (format) =>
    expect(readValues(api[format], 'a;b', { conf: { [KEY]: ';' } })).rejects.toThrow(
      /record.delimiter does not apply.*TextInputFormat/,
    ),
);

test('an empty one is refused', () =>
  expect(readValues(api.textInput, 'a', { conf: { [KEY]: '' } })).rejects.toThrow(
    /at least one character/,
  ));

test("in a chain it cuts the chain's input, and a later job's only if that job sets it", async () => {
  const conf = { [KEY]: ';' };
  const output = api.textOutput;
  const chain = resolveChain([{ output }, { output }, { conf: { [KEY]: ',' } }], conf, false);
  const read = (job) => readValues(job.sources.get(undefined).input, 'a;b\nc,d', { conf });
  expect(await Promise.all(chain.map(read))).toEqual([
    ['a', 'b\nc,d'],
    ['a;b', 'c,d'],
    ['a;b\nc', 'd'],
  ]);
});
