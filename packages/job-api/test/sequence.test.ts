import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MapFileReader, SequenceFileReader, writables } from '@howdah/io';
import {
  exactSequenceFileOutput,
  mapFileOutput,
  sequenceFileAsBinaryInput,
  sequenceFileAsBytesInput,
  sequenceFileAsTextInput,
  sequenceFileInput,
  sequenceFileOutput,
} from '@howdah/job-api';
import { compressed, fileSystemWith, readPairs, writePairs } from './support.js';

const headerOf = async (file) =>
  (await SequenceFileReader.open((offset) => [file.subarray(offset)])).header;
const layout = fc.constantFrom({}, compressed('deflate'), {
  ...compressed('gzip', 'BLOCK'),
  'io.seqfile.compress.blocksize': '40',
});
const kinds = [
  fc.string({ unit: 'grapheme' }),
  fc.integer(),
  fc.double(),
  fc.bigInt(),
  fc.uint8Array(),
  fc.boolean(),
  fc.constant(null),
  fc.jsonValue({ maxDepth: 2 }),
];
const values = fc.oneof(...[...kinds, fc.oneof(...kinds)].map((kind) => fc.array(kind)));
const point = {
  ...writables.text,
  className: 'example.Point',
  write: ({ x }, out) => writables.int.write(x, out),
  read: (...range) => ({ x: writables.int.read(...range) }),
};

test.each([
  ['chosen classes', sequenceFileOutput],
  ["the job's own codecs", exactSequenceFileOutput],
])('with %s, values come back the same in any layout and splits', async (_name, output) => {
  await fc.assert(
    fc.asyncProperty(
      values,
      layout,
      fc.integer({ min: 20, max: 300 }),
      async (written, conf, splitBytes) => {
        const pairs = written.map((value, i) => [i, value]);
        expect(
          await readPairs(sequenceFileInput, await writePairs(output, pairs, { conf }), {
            splitBytes,
          }),
        ).toEqual(pairs);
      },
    ),
  );
});

test.each([
  [['a', 'é'], 'org.apache.hadoop.io.Text'],
  [[1, -(2 ** 53) + 1], 'org.apache.hadoop.io.LongWritable'],
  [[1n], 'org.apache.hadoop.io.LongWritable'],
  [[1, 0.5], 'org.apache.hadoop.io.DoubleWritable'],
  [[-0], 'org.apache.hadoop.io.DoubleWritable'],
  [[Uint8Array.of(1)], 'org.apache.hadoop.io.BytesWritable'],
  [[2n ** 63n], 'howdah.io.AutoValue'],
  [[1, 'a'], 'howdah.io.AutoValue'],
  [[[1]], 'howdah.io.AutoValue'],
])('with no codec, %o are stored as %s', async (written, className) => {
  const { part } = await writePairs(
    sequenceFileOutput,
    written.map((value) => ['key', value]),
  );
  expect(await headerOf(part)).toMatchObject({
    keyClass: writables.text.className,
    valueClass: className,
  });
});

test('a late value of another kind is an error, unless the output is exact', async () => {
  const pairs = [
    ['k'.repeat(2 ** 20), 1],
    ['k', 2],
    ['k', 2.5],
  ];
  await expect(writePairs(sequenceFileOutput, pairs)).rejects.toThrow(
    /2\.5 cannot be stored.*outputValue: writables\.double/,
  );
  expect(
    await readPairs(sequenceFileInput, await writePairs(sequenceFileOutput, pairs.slice(0, 2))),
  ).toEqual(pairs.slice(0, 2));
  expect(
    await readPairs(sequenceFileInput, await writePairs(exactSequenceFileOutput, pairs)),
  ).toEqual(pairs);
});

test('a value may be changed once it is collected', async () => {
  function* reusing(bytes) {
    for (const byte of [1, 2]) yield [null, bytes.fill(byte)];
  }
  const files = await writePairs(sequenceFileOutput, reusing(new Uint8Array(1)));
  expect(await readPairs(sequenceFileInput, files)).toEqual([
    [null, Uint8Array.of(1)],
    [null, Uint8Array.of(2)],
  ]);
});

test('the settings choose the layout', async () => {
  const compressionOf = async (conf) =>
    (await headerOf((await writePairs(sequenceFileOutput, [], { conf })).part)).compression;
  expect(await compressionOf({ 'mapred.output.compress': 'true' })).toMatchObject({
    type: 'RECORD',
    codec: { name: 'deflate' },
  });
  expect(await compressionOf(compressed('gzip', 'BLOCK'))).toMatchObject({
    type: 'BLOCK',
    codec: { name: 'gzip' },
  });
  expect(await compressionOf(compressed('gzip', 'NONE'))).toBeUndefined();
  expect(await compressionOf({ 'mapred.output.compression.type': 'BLOCK' })).toBeUndefined();
});

test('Text that is not UTF-8 passes as bytes, and is never damaged by decoding as a string', async () => {
  const pairs = [[Uint8Array.of(0xe9), 1n]];
  const codecs = { key: writables.textBytes, value: writables.long };
  expect(
    await readPairs(
      sequenceFileInput,
      await writePairs(exactSequenceFileOutput, pairs, { codecs }),
    ),
  ).toEqual(pairs);
  const files = await writePairs(sequenceFileOutput, pairs, { codecs });
  await expect(readPairs(sequenceFileInput, files)).rejects.toMatchObject({
    code: 'BAD_RECORD',
    message: expect.stringMatching(/textBytes/),
  });
  await expect(readPairs(sequenceFileAsTextInput, files)).rejects.toThrow(/not UTF-8/);
  expect(await readPairs(sequenceFileInput.with(codecs), files)).toEqual(pairs);
  expect(await readPairs(sequenceFileAsBytesInput, files)).toEqual([
    [Uint8Array.of(0xe9), Uint8Array.of(0x31)],
  ]);
});

test("a job's own class needs its codec, or is read as hex or as stored", async () => {
  const files = await writePairs(sequenceFileOutput, [['p', { x: 258 }]], {
    codecs: { value: point },
  });
  expect(await readPairs(sequenceFileInput.with({ value: point }), files)).toEqual([
    ['p', { x: 258 }],
  ]);
  await expect(readPairs(sequenceFileInput, files)).rejects.toThrow(
    /example\.Point.*with\(\{ value: codec \}\)/,
  );
  await expect(readPairs(sequenceFileInput.with({ key: point }), files)).rejects.toThrow(
    /keys are .*Text, but the codec given/,
  );
  expect(await readPairs(sequenceFileAsTextInput, files)).toEqual([['p', '00 00 01 02']]);
  expect(await readPairs(sequenceFileAsBinaryInput, files)).toEqual([
    [Uint8Array.of(1, 0x70), Uint8Array.of(0, 0, 1, 2)],
  ]);
});

test("an exact file is not read as a Writable when a job's codec only has that name", async () => {
  const files = await writePairs(exactSequenceFileOutput, [['p', { x: 1 }]], {
    codecs: { value: { ...point, className: writables.int.className } },
  });
  await expect(readPairs(sequenceFileInput, files)).rejects.toThrow(/not built in/);
});

test('a MapFile can be looked up, and is input without its index', async () => {
  const pairs = Array.from({ length: 400 }, (_, i) => [i - 200, `v${i}`]);
  const files = await writePairs(mapFileOutput, pairs);
  expect(Object.keys(files)).toEqual(['part/data', 'part/index']);
  expect(await readPairs(sequenceFileInput, files, { splitBytes: 1000 })).toEqual(pairs);
  const open = (from) => MapFileReader.open(fileSystemWith(from), 'part');
  expect(await (await open(files)).get(150)).toBe('v350');
  expect(await (await open(await writePairs(mapFileOutput, []))).get(150)).toBeUndefined();
  await expect(writePairs(mapFileOutput, pairs.toReversed())).rejects.toThrow(
    '"198" came after "199"',
  );
});
