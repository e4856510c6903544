import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksum, chunkChecksums, compressionOf, findCorruptChunk, gzip, readAll, strictDecoder } from '@howdah/io';
import { crc32 as portableCrc32 } from '../src/crc32.js';

function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
const gunzip = async (bytes, size = 7) => Buffer.from(await readAll(gzip.decompress(inChunks(bytes, size))));

test('joined gzip files are read in turn, wherever the chunks end', async () => {
  const member = fc.oneof(fc.string(), fc.nat(5000).map((length) => 'z'.repeat(length)));
  await fc.assert(
    fc.asyncProperty(fc.array(member, { minLength: 1 }), fc.nat(3), fc.integer({ min: 1, max: 50 }), async (texts, padding, size) => {
      const file = Buffer.concat(texts.flatMap((text) => [gzipSync(text), Buffer.alloc(padding)]));
      expect((await gunzip(file, size)).toString()).toBe(texts.join(''));
    }),
  );
});

test('a gzip file that is cut short, damaged or followed by junk is an error', async () => {
  const file = gzipSync('one\ntwo\n');
  const flipped = Buffer.from(file);
  flipped[file.length - 6] ^= 1;
  const cuts = Array.from(file, (_, length) => file.subarray(0, length));
  for (const bad of [...cuts, flipped, Buffer.concat([file, Buffer.from('junk')]), Buffer.from('plain')]) {
    await expect(gunzip(bad)).rejects.toMatchObject({ code: 'CORRUPT_DATA' });
  }
});

test('well-packed data comes out in bounded chunks', async () => {
  let total = 0;
  for await (const chunk of gzip.decompress([gzipSync(Buffer.alloc(20_000_000))])) {
    expect(chunk.length).toBeLessThanOrEqual(256 * 1024);
    total += chunk.length;
  }
  expect(total).toBe(20_000_000);
});

test('compression is known by the end of a name', () => {
  expect(['/a.gz', '/A.GZ', '/a.gz.txt'].map(compressionOf)).toEqual([gzip, gzip, undefined]);
});

test("both CRC-32s give the standard's check value, in one piece or several", () => {
  for (const crc of [checksum, portableCrc32]) {
    const parts = ['1234', '', '56789'].map((text) => Uint8Array.from(Buffer.from(text)));
    expect(parts.reduce((sum, part) => crc(part, sum), 0)).toBe(0xcbf43926);
  }
});

test('a flipped bit is traced to its chunk', () => {
  const data = Uint8Array.from({ length: 1300 }, (_, i) => i);
  const sums = chunkChecksums(data, 512);
  expect(findCorruptChunk(data, sums, 512)).toBeUndefined();
  data[1100] ^= 4;
  expect(findCorruptChunk(data, sums, 512)).toBe(1024);
});

test('text is decoded strictly', () => {
  expect(strictDecoder('windows-1252').decode(Uint8Array.of(0x80, 0xe9))).toBe('€é');
  expect(() => strictDecoder('utf-8').decode(Uint8Array.of(0xe9))).toThrow();
  expect(() => strictDecoder('klingon')).toThrow(/not an encoding/);
});
