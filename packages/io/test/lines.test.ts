import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_LINE_BYTES, readLines } from '@howdah/io';

const MIB = 1024 * 1024;

/** Every record of `file` as `[offset, text]`, read split by split, and how many bytes that took. */
async function readSplits(file, splitBytes, chunkBytes, options = {}) {
  const records = [];
  let readBytes = 0;
  function* from(start) {
    for (let at = start; at < file.length; at += chunkBytes) {
      readBytes += Math.min(chunkBytes, file.length - at);
      yield file.subarray(at, at + chunkBytes);
    }
  }
  for (let start = 0; start < file.length; start += splitBytes) {
    const range = { start, end: Math.min(start + splitBytes, file.length), ...options };
    for await (const { bytes, starts, ends, offsets } of readLines(from(start), range)) {
      offsets.forEach((offset, i) =>
        records.push([offset, Buffer.from(bytes.subarray(starts[i], ends[i])).toString()]),
      );
    }
  }
  return { records, readBytes };
}

test.each([
  [
    'aa\nbb\ncc\n',
    [
      [0, 'aa'],
      [3, 'bb'],
      [6, 'cc'],
    ],
  ],
  [
    'a\r\nb\rc\n\nd',
    [
      [0, 'a'],
      [3, 'b'],
      [5, 'c'],
      [7, ''],
      [8, 'd'],
    ],
  ],
  [
    '\uFEFFcat\n\uFEFFcat\n',
    [
      [0, 'cat'],
      [7, '\uFEFFcat'],
    ],
  ],
  ['\uFEFF', []],
])('%j gives the same records wherever it is cut', async (text, expected) => {
  const file = Buffer.from(text);
  for (let split = 1; split <= file.length; split++) {
    for (let chunk = 1; chunk <= file.length; chunk++) {
      expect((await readSplits(file, split, chunk)).records).toEqual(expected);
    }
  }
});

test('any file gives the lines that a regular expression finds', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\r', '\n'), maxLength: 40 });
  const size = fc.integer({ min: 1, max: 12 });
  await fc.assert(
    fc.asyncProperty(
      text,
      size,
      size,
      fc.option(size, { nil: undefined }),
      async (text, split, chunk, maxLength) => {
        const all = [...text.matchAll(/([ab]*)(?:\r\n|\r|\n)|([ab]+)$/g)].map((match) => [
          match.index,
          match[1] ?? match[2],
        ]);
        const skipped = [];
        const { records } = await readSplits(Buffer.from(text), split, chunk, {
          maxLength,
          onSkip: (offset) => skipped.push(offset),
        });
        expect(records).toEqual(all.filter(([, line]) => !(line.length > maxLength)));
        expect(skipped).toEqual(
          all.filter(([, line]) => line.length > maxLength).map(([offset]) => offset),
        );
      },
    ),
    { numRuns: 1000 },
  );
});

test('a 20 MB line under 1 MB splits is not read again for each', async () => {
  const file = Buffer.from(`x\n${'a'.repeat(20 * MIB)}\ny\n`);
  const { records, readBytes } = await readSplits(file, MIB, 64 * 1024);
  expect(records.map(([, line]) => line.length)).toEqual([1, 20 * MIB, 1]);
  expect(readBytes).toBeLessThan(2.2 * file.length);
});

test('a line past the limit is refused as soon as it passes it, unless it is to be skipped', async () => {
  const chunk = Buffer.alloc(MIB, 'a');
  let given = 0;
  function* longLine() {
    for (given = 0; given < 2 * MAX_LINE_BYTES; given += MIB) yield chunk;
  }
  await expect(readLines(longLine(), { start: 0, end: 1 }).next()).rejects.toThrow(
    /offset 0.*maxlength/,
  );
  expect(given).toBe(MAX_LINE_BYTES);
  expect((await readLines(longLine(), { start: 0, end: 1, maxLength: 1000 }).next()).done).toBe(
    true,
  );
});
