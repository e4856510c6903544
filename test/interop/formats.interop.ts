import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readAsText } from '@howdah/io';
import {
  mapFileOutput,
  MapFileReader,
  sequenceFileInput,
  sequenceFileOutput,
  textInput,
  textOutput,
  writables,
} from '@howdah/job-api';
import { localFileSystem } from '@howdah/fs-local';
import {
  compressed,
  readPairs,
  readSplits,
  writePairs,
} from '../../packages/job-api/test/support.js';
import { classPath } from '../../peer/install.js';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'howdah-formats-')));
const at = (name) => join(folder, name);
const read = (name) => readFileSync(at(name), 'utf8');
const ourText = (name) => text(readAsText(localFileSystem(), at(name)));
const asLines = (rows) => rows.map((row) => `${row.join('\t')}\n`).join('');

const layoutsWith = (codecs) => [
  ['NONE', 'deflate'],
  ...['RECORD', 'BLOCK'].flatMap((type) => codecs.map((codec) => [type, codec])),
];
const WRITTEN_CODECS = ['deflate', 'gzip', 'snappy'];
const WRITTEN = layoutsWith(WRITTEN_CODECS);
const READ = layoutsWith(['deflate', 'gzip', 'bzip2', 'snappy', 'lz4']);
const EXTENSIONS = { deflate: 'deflate', gzip: 'gz', bzip2: 'bz2', snappy: 'snappy', lz4: 'lz4' };
const SPLIT_BYTES = 3001;

/** Sorted, and enough for Hadoop 3, which leaves 100 KB between sync marks. */
const pairs = Array.from({ length: 1500 }, (_, i) => [
  `clé-${String(i).padStart(6, '0')}-${'🚀'.repeat(i % 70)}`,
  i % 2 ? BigInt(i) - 2n ** 63n : BigInt(i),
]);
const probes = [
  ...[0, 1, 127, 128, 129, 777, 1499, 5].map((i) => pairs[i]),
  ['a'],
  ['clé-000500'],
  ['z'],
];
const CONTENTS = {
  empty: '',
  words: fc.sample(fc.lorem({ maxCount: 20 }), 15_000).join('\n'),
  // Hadoop's bzip2 gives up sorting this, and falls back on randomising it.
  repeats: 'to be or not to be\n'.repeat(20_000),
};

/** Text that packs badly. */
const noise = Buffer.from(fc.sample(fc.nat(255), { numRuns: 500_000, seed: 1 })).toString('base64');

const letters = fc.sample(fc.constantFrom(...'aabc'), { numRuns: 2000, seed: 1 }).join('');
/** Delimiters, and split sizes. At a split, Hadoop may miss one whose first letter comes again in it. */
const DELIMITED = [
  ['c', 5],
  ['ab', 4],
  ['abc', 10],
  ['aab', 2000],
  ['aa', 2000],
  ['aba', 2000],
];

/** For each Writable: our codec, values, and the text that Java reads and prints them as. */
const TYPES = {
  Text: [writables.text, ['', 'é'.repeat(200)], ['', 'é'.repeat(200)]],
  BytesWritable: [writables.bytes, [Uint8Array.of(), Uint8Array.of(0, 255)], ['', '00 ff']],
  IntWritable: [writables.int, [-(2 ** 31), 7], ['-2147483648', '7']],
  LongWritable: [writables.long, [2n ** 63n - 1n, -1n], ['9223372036854775807', '-1']],
  VIntWritable: [writables.vint, [-113, 128], ['-113', '128']],
  VLongWritable: [writables.vlong, [-(2n ** 63n), 0n], ['-9223372036854775808', '0']],
  FloatWritable: [writables.float, [0.5, NaN], ['0.5', 'NaN']],
  DoubleWritable: [writables.double, [-0, 1e21], ['-0.0', '1.0E21']],
  BooleanWritable: [writables.boolean, [true, false], ['true', 'false']],
  NullWritable: [writables.null, [null, null], ['(null)', '(null)']],
};
const doubled = (items) => items.map((item) => [item, item]);

/** Pairs with no declared codec, and what Hadoop prints for them. */
const UNDECLARED = {
  counts: [
    [
      ['a', 1],
      ['é', 2 ** 53 - 1],
    ],
    'a\t1\né\t9007199254740991\n',
  ],
  means: [
    [
      [1, 2],
      [2, 2.5],
    ],
    '1\t2.0\n2\t2.5\n',
  ],
  flags: [[[Uint8Array.of(255), true]], 'ff\ttrue\n'],
  keys: [[[5n, null]], '5\t(null)\n'],
  nothing: [[], ''],
};

function save(name, content) {
  mkdirSync(dirname(at(name)), { recursive: true });
  writeFileSync(at(name), content);
}

/** Writes a task's output as `name`, with whatever the format adds to that. */
async function write(name, ...args) {
  for (const [part, content] of Object.entries(await writePairs(...args)))
    save(part.replace('part', name), content);
}

/** Writes our files, and then has Hadoop read them and write its own, all in one JVM. */
beforeAll(async () => {
  const steps = [];
  const step = (verb, from, to, ...rest) => steps.push([verb, at(from), at(to), ...rest]);
  save('pairs', asLines(pairs));
  save('probes', asLines(probes.map(([key]) => [key])));
  save('nulls', asLines([['1', '(null)']]));

  for (const [type, codec] of WRITTEN) {
    const name = `ours-${type}-${codec}`;
    const conf = { ...compressed(codec, type), 'io.seqfile.compress.blocksize': '20000' };
    await write(`${name}.seq`, sequenceFileOutput, pairs, { conf });
    await write(`${name}.map`, mapFileOutput, pairs, { conf });
    step('text', `${name}.seq`, `${name}.text`);
    step('splits', `${name}.seq`, `${name}.splits`, SPLIT_BYTES);
    step('get', `${name}.map`, `${name}.values`, at('probes'));
  }
  for (const [type, codec] of READ) {
    const name = `theirs-${type}-${codec}`;
    step('write-sequence', 'pairs', `${name}.seq`, type, codec, 'Text', 'LongWritable');
    step('write-sequence', 'nulls', `${name}.nulls`, type, codec, 'ShortWritable', 'NullWritable');
    step('write-map', 'pairs', `${name}.map`, type, codec);
  }
  for (const [type, [codec, values, texts]] of Object.entries(TYPES)) {
    await write(`ours-${type}`, sequenceFileOutput, doubled(values), {
      codecs: { key: codec, value: codec },
      conf: compressed('gzip', 'BLOCK'),
    });
    step('text', `ours-${type}`, `ours-${type}.text`);
    save(type, asLines(doubled(texts)));
    step('write-sequence', type, `theirs-${type}`, 'RECORD', 'deflate', type, type);
  }
  for (const [name, [written]] of Object.entries(UNDECLARED)) {
    await write(name, sequenceFileOutput, written);
    step('text', name, `${name}.text`);
  }
  for (const [name, content] of Object.entries(CONTENTS)) {
    save(name, content);
    for (const [codec, extension] of Object.entries(EXTENSIONS))
      step('compress', name, `${name}.${extension}`, codec);
  }
  for (const codec of WRITTEN_CODECS) {
    await write('lines', textOutput, pairs, { conf: compressed(codec) });
    step('text', `lines.${EXTENSIONS[codec]}`, `lines-${codec}.text`);
    await write('long', textOutput, [[noise, null]], { conf: compressed(codec) });
    step('text', `long.${EXTENSIONS[codec]}`, `long-${codec}.text`);
    await write('none', textOutput, [], { conf: compressed(codec) });
    step('text', `none.${EXTENSIONS[codec]}`, `none-${codec}.text`);
  }
  save('letters', letters);
  for (const [delimiter, splitBytes] of DELIMITED)
    step('records', 'letters', `records-${delimiter}`, delimiter, splitBytes);

  save('steps', asLines(steps));
  execFileSync('java', ['-Dfile.encoding=UTF-8', '-cp', classPath(), 'Formats', at('steps')]);
});

afterAll(() => rmSync(folder, { recursive: true }));

describe.each(WRITTEN)('Hadoop reads our %s files (%s)', (type, codec) => {
  const name = `ours-${type}-${codec}`;

  test('as text', () => expect(read(`${name}.text`)).toBe(asLines(pairs)));

  test('in splits, each with the records that it has here', async () => {
    const maps = await readSplits(
      sequenceFileInput,
      { file: readFileSync(at(`${name}.seq`)) },
      { splitBytes: SPLIT_BYTES },
    );
    expect(maps.filter((map) => map.length > 0).length).toBeGreaterThan(2);
    expect(read(`${name}.splits`)).toBe(
      asLines(maps.flatMap((map, i) => map.map((pair) => [i * SPLIT_BYTES, ...pair]))),
    );
  });

  test('through the index', () =>
    expect(read(`${name}.values`)).toBe(asLines(probes.map(([, value = 'null']) => [value]))));
});

describe.each(READ)("we read Hadoop's %s files (%s)", (type, codec) => {
  const name = `theirs-${type}-${codec}`;

  test('as text', async () => expect(await ourText(`${name}.seq`)).toBe(asLines(pairs)));

  test('with an unknown class and empty values', async () =>
    expect(await ourText(`${name}.nulls`)).toBe('00 01\t(null)\n'));

  test('in splits', async () => {
    const files = { file: readFileSync(at(`${name}.seq`)) };
    expect(await readPairs(sequenceFileInput, files, { splitBytes: SPLIT_BYTES })).toEqual(pairs);
  });

  test('through the index', async () => {
    const map = await MapFileReader.open(localFileSystem(), at(`${name}.map`));
    for (const [key, value] of probes) expect(await map.get(key)).toBe(value);
  });
});

test.each(Object.entries(TYPES))(
  '%s crosses in both directions',
  async (type, [, values, texts]) => {
    expect(read(`ours-${type}.text`)).toBe(asLines(doubled(texts)));
    expect(await ourText(`theirs-${type}`)).toBe(asLines(doubled(texts)));
    expect(
      await readPairs(sequenceFileInput, { file: readFileSync(at(`theirs-${type}`)) }),
    ).toEqual(doubled(values));
  },
);

test.each(Object.entries(UNDECLARED))(
  'Hadoop reads %s written with no declared codec',
  (name, [, printed]) => {
    expect(read(`${name}.text`)).toBe(printed);
  },
);

describe.each(Object.values(EXTENSIONS))("we unpack Hadoop's .%s files", (extension) => {
  test.each(Object.keys(CONTENTS))('%s', async (name) =>
    expect(await ourText(`${name}.${extension}`)).toBe(CONTENTS[name]),
  );
});

test.each(WRITTEN_CODECS)('Hadoop unpacks our text output (%s)', (codec) => {
  expect(read(`lines-${codec}.text`)).toBe(asLines(pairs));
  expect(read(`long-${codec}.text`)).toBe(`${noise}\n`);
  expect(read(`none-${codec}.text`)).toBe('');
});

test.each(DELIMITED)("the delimiter %s gives Hadoop's records", async (delimiter, splitBytes) => {
  const conf = { 'textinputformat.record.delimiter': delimiter };
  const maps = await readSplits(textInput, { letters }, { conf, splitBytes });
  expect(read(`records-${delimiter}`)).toBe(
    asLines(maps.flatMap((map, i) => map.map((pair) => [i * splitBytes, ...pair]))),
  );
});
