import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksum, chunkChecksums, findCorruptChunk } from '../src/checksum.js';
import { combineChecksums } from '../src/fast/crc32-combine.js';
import { crc32 as portableCrc32 } from '../src/crc32.js';

const chunkSizes = fc.constantFrom(1, 3, 16, 512);
const contents = fc.uint8Array({ minLength: 1, maxLength: 2100, size: 'max' });

test("the processor's CRC is the one that tables give, at any length and alignment", () => {
  fc.assert(
    fc.property(contents, fc.nat(15), fc.nat(2 ** 32 - 1), (bytes, start, previous) => {
      const data = bytes.subarray(start);
      expect(checksum(data, previous)).toBe(portableCrc32(data, previous));
    }),
  );
});

test("the chunks' checksums combine to the checksum of the whole", () => {
  fc.assert(
    fc.property(contents, chunkSizes, (bytes, chunkBytes) => {
      const data = bytes.subarray(bytes.length % chunkBytes);
      expect(combineChecksums(chunkChecksums(data, chunkBytes), chunkBytes)).toBe(checksum(data));
    }),
  );
});

test('a flipped bit, in the data or in a checksum, is traced to its chunk', () => {
  fc.assert(
    fc.property(contents, chunkSizes, fc.nat(), fc.nat(7), (data, chunkBytes, place, bit) => {
      const sums = chunkChecksums(data, chunkBytes);
      expect(findCorruptChunk(data, sums, chunkBytes)).toBeUndefined();
      for (const [bytes, each] of [
        [data, chunkBytes],
        [sums, 4],
      ]) {
        const at = place % bytes.length;
        bytes[at] ^= 1 << bit;
        expect(findCorruptChunk(data, sums, chunkBytes)).toBe(Math.floor(at / each) * chunkBytes);
        bytes[at] ^= 1 << bit;
      }
    }),
  );
});
