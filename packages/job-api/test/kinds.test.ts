import { deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import * as api from '@howdah/job-api';
import { HEADS } from '../../io/test/heads.js';
import { LZ4, SEQUENCE_FILE, SMALL, SNAPPY, SNAPPY_STREAM, ZSTD } from '../../io/test/samples.js';
import { computeSplits } from '../../mr-core/src/client/splits.js';
import { fileSystemWith, readPairs, readValues } from './support.js';

const { bytesInput, textInput } = api;
const TEXT_FORMATS = [
  'textInput',
  'bytesInput',
  'keyValueTextInput',
  'nLineBytesInput',
  'jsonLinesInput',
  'csvInput',
];
const [, , TAR] = HEADS[0];

function submit(format, files, change = (fileSystem) => fileSystem) {
  const inFolder = Object.entries(files).map(([name, bytes]) => [
    `/in/${name}`,
    Buffer.from(bytes),
  ]);
  const fileSystem = change(fileSystemWith(Object.fromEntries(inFolder), 7));
  const path = { scheme: fileSystem.scheme, path: '/in' };
  return computeSplits({ fileSystems: [fileSystem] }, [{ path, format }], {});
}

const refusal = (pattern) => ({ code: 'CORRUPT_DATA', message: expect.stringMatching(pattern) });

test.each([
  ['a.zst', ZSTD],
  ['a.lz4', LZ4],
  ['a.snappy', SNAPPY_STREAM],
  ['A.GZIP', gzipSync(SMALL)],
])('%s is read whole, by one map', async (name, file) => {
  const lines = await readValues(textInput, file, { name, splitBytes: 5, chunkBytes: 3 });
  expect(`${lines.join('\n')}\n`).toBe(SMALL);
});

describe('what is not text is refused at submission', () => {
  test.each(HEADS)('%s', async (name, kind, head) => {
    for (const format of TEXT_FORMATS) {
      await expect(submit(api[format], { [name]: head })).rejects.toMatchObject(
        refusal(`/in/${name}. It is .*${kind}`),
      );
    }
  });

  test.each([
    ['a.tar.gz', gzipSync(TAR), /Inside its gzip it is a tar archive.*tar -xf/],
    ['a.tgz', gzipSync(TAR), /tar archive/],
    ['a.gz.gz', gzipSync(gzipSync('a')), /compressed twice/],
    ['a.txt', gzipSync('a'), /gzip, but its name does not say so.*\.gz/],
    ['a', deflateSync('a'), /\.deflate/],
    ['a', SNAPPY, /\.snappy or \.lz4/],
    ['a.gz', ZSTD, /zstd, but its name.*\.zst/],
    ['a.zst', 'plain text', /not valid zstd.*rename it/],
    ['part-00000', SEQUENCE_FILE, /SequenceFile.*sequenceFileInput/],
  ])('%s (%#)', (name, file, message) =>
    expect(submit(bytesInput, { [name]: file })).rejects.toMatchObject(refusal(message)),
  );

  test.each([
    ['--long=31', 'KLUv/QSoGQAAaGkKND1Qkg==', /a\.zst\. It needs a window .* without --long\.$/],
    ['-D', 'KLUv/QdY2NRCZBkAAGhpCjQ9UJI=', /a\.zst\. It needs a dictionary\. .* without one\.$/],
  ])('and so is a whole file from zstd %s, with its own way out', (_option, base64, message) =>
    expect(submit(bytesInput, { 'a.zst': Buffer.from(base64, 'base64') })).rejects.toMatchObject(
      refusal(message),
    ),
  );

  test('and so is what is not a SequenceFile', () =>
    expect(submit(api.sequenceFileInput, { a: 'text' })).rejects.toThrow(/not a SequenceFile/));
});

test.each([
  ...[
    'PK',
    'BZh91',
    'SEQ',
    'PAR1',
    'ORC',
    'Obj',
    'BM',
    'MZ',
    'GIF89a',
    'RIFF',
    'ID3',
    'Rar!',
    '7z',
    'x^2',
  ],
  ...['%PDF-1.4', 'SQLite format 3', '070701', '!<arch>'],
])('text that opens with %s is text, whatever follows and whatever its name', async (start) => {
  for (const rest of ['', ' and more', '\tx', '\x0112\x01a\x02b', ',\x1b[0m']) {
    for (const name of ['a', 'a.xls', 'a.zip']) {
      const file = `${start}${rest}\nmore\n`;
      expect(await readValues(textInput, file, { name })).toEqual([start + rest, 'more']);
    }
  }
});

test("a job's own format gets any file, even if it is made from one of ours", async () => {
  const own = {
    isSplittable: () => false,
    async *read({ bytesFrom }) {
      for await (const chunk of bytesFrom(0)) yield { length: 1, key: () => 0, value: () => chunk };
    },
  };
  for (const base of [{}, textInput, api.sequenceFileInput]) {
    expect(await readValues({ ...base, ...own }, TAR)).toEqual([TAR]);
  }
});

describe('of many small files', () => {
  const many = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`${i}.txt`, 'a']));

  test('only some are opened', async () => {
    let reads = 0;
    await submit(textInput, many, (fileSystem) => ({
      ...fileSystem,
      read: (...args) => (reads++, fileSystem.read(...args)),
    }));
    expect(reads).toBe(256);
  });

  test('one with another extension is among them', () =>
    expect(submit(textInput, { ...many, z: TAR })).rejects.toThrow(/tar archive/));

  test('any other is refused by its map', async () => {
    const files = { ...many, 'z.txt': TAR };
    expect(await submit(textInput, files)).toHaveLength(2001);
    await expect(readPairs(textInput, files)).rejects.toMatchObject(refusal(/tar archive/));
  });
});

test('a file that cannot be reached for now is left to its map', async () => {
  const read = () => ({
    [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('away')) }),
  });
  expect(
    await submit(textInput, { a: 'a' }, (fileSystem) => ({ ...fileSystem, read })),
  ).toHaveLength(1);
});

test.each([0, 4096])(
  'a local file that is wrongly said to have %i bytes is one split, with no end and no version',
  async (sizeBytes) => {
    const splits = await submit(
      textInput,
      { a: 'a\nb\n', b: 'b'.repeat(sizeBytes) },
      (fileSystem) => ({
        ...fileSystem,
        scheme: 'file',
        list: async (path) =>
          (await fileSystem.list(path)).map((status) => ({ ...status, sizeBytes, version: '1' })),
      }),
    );
    expect(splits.map(({ sizeBytes, fileVersion }) => [sizeBytes, fileVersion])).toEqual([
      [Number.MAX_SAFE_INTEGER, undefined],
      [sizeBytes, '1'],
    ]);
  },
);

test.each(['/dev/stdin', '/dev/fd/63'])(
  "%s, which a task would not share, is refused as a job's input",
  (path) => {
    const fileSystems = [{ ...fileSystemWith({ [path]: Buffer.from('a') }), scheme: 'file' }];
    const inputs = [{ path: { scheme: 'file', path }, format: textInput }];
    return expect(computeSplits({ fileSystems }, inputs, {})).rejects.toThrow(/Save it to a file/);
  },
);
