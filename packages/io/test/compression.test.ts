import { deflateSync, gunzipSync, gzipSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import {
  bzip2,
  checksum,
  compressionNamed,
  compressionOf,
  deflate,
  gzip,
  lz4,
  readAll,
  snappy,
  strictDecoder,
  zstd,
} from '@howdah/io';
import { crc32 as portableCrc32 } from '../src/crc32.js';
import {
  BZIP2,
  BZIP2_RANDOMISED,
  BZIP2_ZEROS,
  LZ4,
  LZ4_LEGACY,
  LZ4_LINKED,
  SMALL,
  SNAPPY,
  SNAPPY_STREAM,
  ZSTD,
  ZSTD_ZEROS_GZIP,
} from './samples.js';

function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
const gunzip = async (bytes, size = 7) =>
  Buffer.from(await readAll(gzip.decompress(inChunks(bytes, size))));

test('joined gzip files are read in turn, wherever the chunks end', async () => {
  const member = fc.oneof(
    fc.string(),
    fc.nat(5000).map((length) => 'z'.repeat(length)),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(member, { minLength: 1 }),
      fc.nat(3),
      fc.integer({ min: 1, max: 50 }),
      async (texts, padding, size) => {
        const file = Buffer.concat(
          texts.flatMap((text) => [gzipSync(text), Buffer.alloc(padding)]),
        );
        expect((await gunzip(file, size)).toString()).toBe(texts.join(''));
      },
    ),
  );
});

test('a gzip file that is cut short, damaged or followed by junk is an error', async () => {
  const file = gzipSync('one\ntwo\n');
  const flipped = Buffer.from(file);
  flipped[file.length - 6] ^= 1;
  const cuts = Array.from(file, (_, length) => file.subarray(0, length));
  for (const bad of [
    ...cuts,
    flipped,
    Buffer.concat([file, Buffer.from('junk')]),
    Buffer.from('plain'),
  ]) {
    await expect(gunzip(bad)).rejects.toMatchObject({ code: 'CORRUPT_DATA' });
  }
});

test('highly compressed data comes out in bounded chunks', async () => {
  let total = 0;
  for await (const chunk of gzip.decompress([gzipSync(Buffer.alloc(20_000_000))])) {
    expect(chunk.length).toBeLessThanOrEqual(256 * 1024);
    total += chunk.length;
  }
  expect(total).toBe(20_000_000);
});

const CORRUPT = expect.objectContaining({ code: 'CORRUPT_DATA' });
const CHECKSUMMED = [
  ['deflate', deflate, deflateSync('one\ntwo\n'), 'one\ntwo\n'],
  ['bzip2', bzip2, BZIP2, 'one\ntwo\n'],
  ['zstd', zstd, ZSTD, SMALL],
  ['lz4', lz4, LZ4, SMALL],
];
const SAMPLES = [
  ...CHECKSUMMED,
  ['linked lz4', lz4, LZ4_LINKED, 'to be or not to be\n'.repeat(8000)],
  [
    "Hadoop's lz4",
    lz4,
    Buffer.concat([
      Buffer.from([0, 0, 0, SMALL.length, 0, 0, 0, LZ4_LEGACY.length - 8]),
      LZ4_LEGACY.subarray(8),
    ]),
    SMALL,
  ],
  ['randomised bzip2', bzip2, BZIP2_RANDOMISED, 'to be or not to be\n'.repeat(1000)],
  ['snappy', snappy, SNAPPY, 'one\ntwo\n'.repeat(4)],
];

/** These have no end mark, and so are whole after their header too. */
const OPEN_ENDED = [
  ['framed snappy', snappy, SNAPPY_STREAM, SMALL, 10],
  ['legacy lz4', lz4, LZ4_LEGACY, SMALL, 4],
];

beforeAll(() => Promise.all([snappy, lz4, zstd].map((codec) => codec.load())));

test.each([...SAMPLES, ...OPEN_ENDED])(
  'joined %s files are read wherever the chunks end',
  async (_name, codec, file, content) => {
    for (const size of [1, 2, 5, 1000]) {
      const unpacked = await readAll(codec.decompress(inChunks(Buffer.concat([file, file]), size)));
      expect(Buffer.from(unpacked).toString()).toBe(content + content);
    }
  },
);

test.each([...SAMPLES, ...OPEN_ENDED])(
  '%s that is cut short, followed by junk or too large is an error',
  (_name, codec, file, content, headerBytes) => {
    for (let length = 1; length < file.length; length++) {
      if (length === headerBytes) continue;
      expect(() => codec.decompressBlock(file.subarray(0, length))).toThrow(CORRUPT);
    }
    expect(() => codec.decompressBlock(Buffer.concat([file, Buffer.from('some junk')]))).toThrow(
      CORRUPT,
    );
    expect(() => codec.decompressBlock(file, content.length - 1)).toThrow(CORRUPT);
    expect(codec.decompressBlock(file, content.length)).toHaveLength(content.length);
  },
);

test.each(CHECKSUMMED)('no flipped bit changes what %s gives', (_name, codec, file, content) => {
  for (let bit = 0; bit < 8 * file.length; bit++) {
    const flipped = file.map((byte, i) => (i === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte));
    let outcome;
    try {
      outcome = Buffer.from(codec.decompressBlock(flipped)).toString();
    } catch (error) {
      outcome = error.code;
    }
    expect([content, 'CORRUPT_DATA']).toContain(outcome);
  }
});

test('Snappy that holds less, or claims far more, than its lengths say is an error', () => {
  for (const hex of [
    '00000009 00000003 090061',
    '7fffffff 00000005 ffffffff07',
    '00000001 7fffffff',
    'ffffffff',
  ]) {
    expect(() => snappy.decompressBlock(Buffer.from(hex.replaceAll(' ', ''), 'hex'))).toThrow(
      CORRUPT,
    );
  }
});

test("a changed byte in Snappy's own framing is an error", () => {
  const changed = SNAPPY_STREAM.map((byte) => (byte === 0x77 ? 0x78 : byte));
  expect(() => snappy.decompressBlock(changed)).toThrow(/checksum is wrong/);
});

test.each([
  ['from before the start', '1061 0200 00'],
  ['from no distance', '1061 0000 00'],
  ['past the length of the frame', '1f61 0100 ff00 00'],
])('an LZ4 match %s is an error', (_name, hex) => {
  const block = Buffer.from(hex.replaceAll(' ', ''), 'hex');
  const file = Buffer.concat([Buffer.from([0, 0, 0, 5, 0, 0, 0, block.length]), block]);
  expect(() => lz4.decompressBlock(file)).toThrow(/a block is damaged/);
});

test.each([
  ['zstd', zstd, ZSTD, '5f2a4d18 03000000 616263'],
  ['lz4', lz4, LZ4, '502a4d18 03000000 616263'],
  ['snappy', snappy, SNAPPY_STREAM, 'ff060000 734e61507059 fe030000 000000 80010000 61'],
])('what %s lets other programs add is passed over', async (_name, codec, file, hex) => {
  const note = Buffer.from(hex.replaceAll(' ', ''), 'hex');
  const unpacked = await readAll(
    codec.decompress(inChunks(Buffer.concat([note, file, note, file, note]), 3)),
  );
  expect(Buffer.from(unpacked).toString()).toBe(SMALL + SMALL);
});

test('highly compressed zstd comes out in bounded chunks, while another stream is read', async () => {
  const sizes = [];
  for await (const chunk of zstd.decompress([gunzipSync(ZSTD_ZEROS_GZIP)])) {
    sizes.push(chunk.length);
    expect(Buffer.from(zstd.decompressBlock(ZSTD)).toString()).toBe(SMALL);
    expect(chunk.some(Boolean)).toBe(false);
  }
  expect(Math.max(...sizes)).toBeLessThanOrEqual(256 * 1024);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(20_000_000);
});

test('highly compressed bzip2 comes out in bounded chunks', async () => {
  const sizes = [];
  for await (const chunk of bzip2.decompress([BZIP2_ZEROS])) sizes.push(chunk.length);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(256 * 1024);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(20_000_000);
});

test.each([
  ['deflate', deflate, inflateSync],
  ['gzip', gzip, gunzipSync],
])('zlib reads the %s that we write, as a stream or in blocks', (_name, codec, unpack) => {
  const noise = fc.sample(fc.uint8Array({ minLength: 100_000, maxLength: 100_000 }), 1);
  const check = (parts) => {
    const whole = Buffer.concat(parts);
    const compressor = codec.compressor();
    expect(
      unpack(
        Buffer.concat([...parts.map((part) => compressor.push(part)), compressor.finish()]),
      ).equals(whole),
    ).toBe(true);
    expect(unpack(codec.compressBlock(whole)).equals(whole)).toBe(true);
  };
  fc.assert(fc.property(fc.array(fc.uint8Array()), check), { examples: [[noise]] });
});

test('the Snappy that we write reads back, as a stream or in blocks', () => {
  const long = Buffer.from(fc.sample(fc.lorem({ maxCount: 50 }), 5000).join('\n'));
  const check = (parts) => {
    const whole = Buffer.concat(parts);
    const compressor = snappy.compressor();
    const stream = Buffer.concat([
      ...parts.map((part) => compressor.push(part)),
      compressor.finish(),
    ]);
    for (const packed of [stream, snappy.compressBlock(whole)])
      expect(whole.equals(snappy.decompressBlock(packed))).toBe(true);
  };
  fc.assert(fc.property(fc.array(fc.uint8Array()), check), {
    examples: [[[long, Buffer.alloc(300_000)]]],
  });
  expect(snappy.compressBlock(long).length).toBeLessThan(0.7 * long.length);
});

test("a codec is found by Hadoop's names for it", () => {
  const names = [
    'org.apache.hadoop.io.compress.DefaultCodec',
    'DeflateCodec',
    'default',
    'GzipCodec',
    'BZip2Codec',
    'snappy',
    'Lz4Codec',
    'org.apache.hadoop.io.compress.ZStandardCodec',
  ];
  expect(names.map((name) => compressionNamed(name))).toEqual([
    deflate,
    deflate,
    deflate,
    gzip,
    bzip2,
    snappy,
    lz4,
    zstd,
  ]);
  expect(compressionNamed('gzip', 'write')).toBe(gzip);
  expect(() => compressionNamed('bzip2', 'write')).toThrow(/cannot write it. Use deflate/);
  expect(() => compressionNamed('com.hadoop.compression.lzo.LzoCodec')).toThrow(
    /no compression codec ".*LzoCodec"/,
  );
});

test('compression is known by the end of a name', () => {
  expect(['/a.gz', '/A.GZ', '/a.gz.txt'].map(compressionOf)).toEqual([gzip, gzip, undefined]);
  expect(
    ['/a.gzip', '/a.vcf.bgz', '/a.sz', '/a.LZ4', '/a.zst', '/a.Zstd'].map(compressionOf),
  ).toEqual([gzip, gzip, snappy, lz4, zstd, zstd]);
  expect(['/a.deflate', '/a.bz2', '/a.snappy'].map(compressionOf)).toEqual([
    deflate,
    bzip2,
    snappy,
  ]);
});

test("both CRC-32s give the standard's check value, in one piece or several", () => {
  for (const crc of [checksum, portableCrc32]) {
    const parts = ['1234', '', '56789'].map((text) => Uint8Array.from(Buffer.from(text)));
    expect(parts.reduce((sum, part) => crc(part, sum), 0)).toBe(0xcbf43926);
  }
});

test('text is decoded strictly', () => {
  expect(strictDecoder('windows-1252').decode(Uint8Array.of(0x80, 0xe9))).toBe('€é');
  expect(() => strictDecoder('utf-8').decode(Uint8Array.of(0xe9))).toThrow();
  expect(() => strictDecoder('klingon')).toThrow(/not an encoding/);
});
