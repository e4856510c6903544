import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  autoValue,
  ByteWriter,
  deflate,
  gzip,
  MapFileReader,
  MapFileWriter,
  readAll,
  readAsText,
  SequenceFileReader,
  SequenceFileWriter,
  writables,
} from '@howdah/io';
import { BZIP2, SEQUENCE_FILE } from './samples.js';

const LAYOUTS = [
  ['plain', undefined],
  ['record', { type: 'RECORD', codec: deflate }],
  ['block', { type: 'BLOCK', codec: gzip }],
];
const CORRUPT = { code: 'CORRUPT_DATA' };

function sink() {
  const chunks = [];
  return {
    write: async (data) => void chunks.push(Buffer.from(data)),
    close: async () => {},
    bytes: () => Buffer.concat(chunks),
  };
}

function stored(codec, value) {
  const out = new ByteWriter();
  codec.write(value, out);
  return out.written();
}

async function write(records, options) {
  const file = sink();
  const writer = new SequenceFileWriter(file, {
    keyClass: 'K',
    valueClass: 'V',
    blockBytes: 1500,
    ...options,
  });
  for (const [key, value] of records) {
    writer.append(key, value);
    if (writer.isFull) await writer.drain();
  }
  await writer.close();
  return file.bytes();
}

function* chunksOf(file, offset, size) {
  for (let at = offset; at < file.length; at += size) yield file.subarray(at, at + size);
}

async function read(file, splitBytes = file.length, chunkBytes = 4096) {
  const reader = await SequenceFileReader.open((offset) => chunksOf(file, offset, chunkBytes));
  const records = [];
  for (let start = 0; start < file.length; start += splitBytes) {
    for await (const batch of reader.readSplit(start, start + splitBytes))
      records.push(...batch.map(({ key, value }) => [key, value]));
  }
  return records;
}

const hex = (records) =>
  records.map((pair) => pair.map((bytes) => Buffer.from(bytes).toString('hex')).join(' '));
const numbered = (count) =>
  Array.from({ length: count }, (_, i) => [Buffer.from(`key ${i}`), Buffer.alloc(i % 90, i)]);

const holding = (files) => ({
  async *read(path, { offset = 0, length = Infinity } = {}) {
    yield* chunksOf(files[path].subarray(0, offset + length), offset, 512);
  },
});
const asText = async (file, path = '/file') =>
  Buffer.from(await readAll(readAsText(holding({ [path]: Buffer.from(file) }), path))).toString(
    'latin1',
  );

describe.each(LAYOUTS)('a %s SequenceFile', (_name, compression) => {
  test('gives the same records wherever splits and chunks end', async () => {
    const bytes = fc.oneof(
      fc.uint8Array(),
      fc.nat(900).map((length) => Buffer.alloc(length, 0xff)),
    );
    const size = fc.integer({ min: 15, max: 3000 });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(bytes, bytes), { maxLength: 40, size: 'max' }),
        size,
        size,
        async (records, splitBytes, chunkBytes) => {
          expect(
            hex(await read(await write(records, { compression }), splitBytes, chunkBytes)),
          ).toEqual(hex(records));
        },
      ),
      { numRuns: 30 },
    );
  });

  test('can be cut at every byte', async () => {
    const file = await write(numbered(120), { compression });
    expect(hex(await read(file, 1))).toEqual(hex(numbered(120)));
  });

  test('is the same each time, also past the size at which it is drained', async () => {
    const noise = Buffer.from(Array.from({ length: 40_000 }, (_, i) => Math.sin(i) * 1e9));
    const records = Array.from({ length: 30 }, () => [noise, Buffer.from('v')]);
    const file = await write(records, { compression });
    expect(file.length).toBeGreaterThan(2 ** 20);
    expect(file.equals(await write(records, { compression }))).toBe(true);
    expect(hex(await read(file, 100_000))).toEqual(hex(records));
  });

  test('that is cut inside a record is an error', async () => {
    const [empty, file] = [
      await write([], { compression }),
      await write(numbered(1), { compression }),
    ];
    const betweenRecords = [empty.length];
    for (let length = 0; length < file.length; length++) {
      if (!betweenRecords.includes(length))
        await expect(read(file.subarray(0, length), 1000)).rejects.toMatchObject(CORRUPT);
    }
  });

  test('that is damaged gives no other error than ours', async () => {
    const file = await write(numbered(50), { compression });
    await fc.assert(
      fc.asyncProperty(
        fc.nat(file.length - 1),
        fc.uint8Array({ minLength: 1, maxLength: 5 }),
        async (at, junk) => {
          const damaged = Buffer.from(file);
          Buffer.from(junk).copy(damaged, at);
          expect([undefined, 'CORRUPT_DATA', 'UNSUPPORTED']).toContain(
            await read(damaged).then(
              () => undefined,
              (error) => error.code ?? error,
            ),
          );
        },
      ),
    );
  });
});

describe.each(LAYOUTS.slice(0, 2))('a batch of a %s SequenceFile', (_name, compression) => {
  const openWhole = (file) => SequenceFileReader.open((offset) => [file.subarray(offset)]);

  test('is bounded, however small its records, and is smaller for a lookup', async () => {
    const tiny = Array(5000).fill([Buffer.from('k'), Buffer.alloc(0)]);
    const reader = await openWhole(await write(tiny, { compression }));
    expect((await reader.readSplit(0, Infinity).next()).value).toHaveLength(4096);
    expect((await reader.readFrom().next()).value).toHaveLength(128);
  });

  test('holds the good records before a damaged one', async () => {
    const file = await write(numbered(100), { compression });
    const { value: whole } = await (await openWhole(file)).readFrom().next();
    file.fill(0x7f, whole[90].offset, whole[90].offset + 8);
    const batches = (await openWhole(file)).readFrom();
    expect((await batches.next()).value).toHaveLength(90);
    await expect(batches.next()).rejects.toThrow(`damaged at offset ${whole[90].offset}`);
  });
});

test('a SequenceFile that holds another as a value is still split correctly', async () => {
  const records = [
    ...numbered(1),
    [Buffer.from('inner'), await write(numbered(200))],
    ...numbered(100),
  ];
  expect(hex(await read(await write(records), 500))).toEqual(hex(records));
});

test.each([
  ['a record', undefined, '7fffffff 00000001'],
  ['a key', undefined, '00000004 00000005'],
  ['a negative record', undefined, 'fffffff0 00000000'],
  ['a count of records', LAYOUTS[2][1], 'mark 88 7fffffffffffffff'],
  ['a buffer', LAYOUTS[2][1], 'mark 01 8c 7fffffff'],
  ['a block with more records than lengths', LAYOUTS[2][1], 'mark 8c 07000000 00 00 00 00'],
])('a wild length of %s is refused without reading on', async (_name, compression, tail) => {
  const header = await write([], { compression });
  const mark = `ffffffff${header.subarray(-16).toString('hex')}`;
  const file = Buffer.concat([
    header,
    Buffer.from(tail.replace('mark', mark).replaceAll(' ', ''), 'hex'),
  ]);
  const reader = await SequenceFileReader.open(function* (offset) {
    yield file.subarray(offset);
    throw new Error('It read on.');
  });
  await expect(reader.readFrom().next()).rejects.toMatchObject({
    ...CORRUPT,
    message: expect.stringMatching(/offset \d+/),
  });
});

test('other files and other versions are named as such', async () => {
  await expect(read(Buffer.from('SEQUEL to the story'))).rejects.toThrow(/not a SequenceFile/);
  await expect(read(Buffer.from('SEQ\x04 and so on'))).rejects.toThrow(/version 4/);
});

describe('as text', () => {
  test("Hadoop's SequenceFile is lines, whatever its name", async () => {
    expect(await asText(SEQUENCE_FILE, '/part.snappy')).toBe('a\t1\n\xc3\xa9\t-2\n');
  });

  test('Text keeps its bytes, and an unknown class is hex', async () => {
    const file = await write([[Uint8Array.of(1, 0xe9), Uint8Array.of(1, 171)]], {
      keyClass: writables.text.className,
    });
    expect(await asText(file)).toBe('\xe9\t01 ab\n');
  });

  test.each([
    ['a short long', writables.long, '0001'],
    ['a Text that overruns', writables.text, '0561'],
    ['a bigint that overruns', autoValue, '05ffffffff'],
    ['an array with no end', autoValue, '0801'],
  ])('%s is an error that names its offset', async (_name, { className }, value) => {
    const file = await write([[Buffer.alloc(0), Buffer.from(value, 'hex')]], {
      valueClass: className,
    });
    await expect(asText(file)).rejects.toThrow(
      `damaged at offset ${file.length - 8 - value.length / 2}`,
    );
  });

  test('compression is known by its first bytes or its name, and other files pass', async () => {
    const files = [
      [gzipSync('one\ntwo\n')],
      [BZIP2],
      [Buffer.from('\ufeffone\ntwo\n', 'utf16le')],
      [deflateSync('one\ntwo\n'), '/a.deflate'],
      ['one\ntwo\n'],
    ];
    for (const file of files) expect(await asText(...file)).toBe('one\ntwo\n');
    for (const plain of ['', 'SEQ\t1\n', 'SEQ\x01a\x01b\n', 'BZh9'])
      expect(await asText(plain)).toBe(plain);
  });

  test('what a job would refuse as not text is refused', () =>
    expect(asText('PK\x03\x04\x14\0')).rejects.toThrow(/zip archive/));

  test('a SequenceFile may be compressed with zstd', async () => {
    // A frame of one block that is not packed.
    const compressBlock = (bytes) =>
      Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0, 8 * bytes.length + 1, 0, 0, ...bytes);
    const codec = { className: 'org.apache.hadoop.io.compress.ZStandardCodec', compressBlock };
    for (const type of ['RECORD', 'BLOCK']) {
      const file = await write([[Uint8Array.of(1), Uint8Array.of(2, 3)]], {
        compression: { type, codec },
      });
      expect(await asText(file)).toBe('01\t02 03\n');
    }
  });
});

describe.each(LAYOUTS)('a %s MapFile', (_name, compression) => {
  const { int } = writables;
  const options = {
    keyClass: int.className,
    valueClass: int.className,
    order: int.order,
    compression,
    blockBytes: 60,
  };

  async function mapOf(keys, indexInterval) {
    const files = { data: sink(), index: sink() };
    const writer = new MapFileWriter(files, { ...options, indexInterval });
    keys.forEach((key, i) => writer.append(stored(int, key), stored(int, i)));
    await writer.close();
    return { '/map/data': files.data.bytes(), '/map/index': files.index.bytes() };
  }

  test("gives each key's first value, and nothing for other keys", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.integer({ min: -6, max: 6 }), { maxLength: 30, size: 'max' }),
        fc.integer({ min: 1, max: 5 }),
        async (keys, interval) => {
          const sorted = keys.toSorted((a, b) => a - b);
          const map = await MapFileReader.open(holding(await mapOf(sorted, interval)), '/map');
          for (let key = -7; key <= 7; key++)
            expect((await map.get(key)) ?? -1).toBe(sorted.indexOf(key));
        },
      ),
      { numRuns: 25 },
    );
  });

  test('goes straight to the right part of its data', async () => {
    const files = await mapOf([...Array(1000).keys()], 16);
    const map = await MapFileReader.open(holding(files), '/map');
    files['/map/data'].fill(0x7f, 0, files['/map/data'].length >> 1);
    expect(await map.get(900)).toBe(900);
    await expect(map.get(100)).rejects.toMatchObject(CORRUPT);
  });

  test('refuses keys out of order', () =>
    expect(mapOf([1, 5, -2])).rejects.toThrow('"-2" came after "5"'));
});
