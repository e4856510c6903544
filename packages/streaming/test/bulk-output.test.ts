import { getDefaultHighWaterMark, PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inBulk, withoutReadAhead } from '../src/scripts/fast/bulk-output.js';

/** Reads chunks of these sizes, checks that each is passed on, and gives the waits. */
async function waitsFor(sizes) {
  const waits = [];
  const chunks = sizes.map((size) => new Uint8Array(size));
  const given = [];
  for await (const chunk of inBulk(chunks, async (ms) => waits.push(ms)))
    given.push(chunks.indexOf(chunk));
  expect(given).toEqual([...chunks.keys()]);
  return waits;
}

test('every chunk is passed on in order, and no wait is long', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(1, 9, 200, 65_536), { size: 'medium' }),
      async (sizes) => {
        expect((await waitsFor(sizes)).filter((ms) => !(ms >= 1 && ms <= 8))).toEqual([]);
      },
    ),
  );
});

test('blocks never wait, and lines wait less if they fill the pipe', async () => {
  const lines = [9, 9, 9, 9];
  expect(await waitsFor(Array(20).fill(4096))).toEqual([]);
  expect(await waitsFor([...lines, ...lines])).toEqual([8, 8]);
  expect((await waitsFor([...lines, 65_536, ...lines]))[1]).toBeCloseTo(4, 1);
});

test('only the streams that are made inside withoutReadAhead are changed', () => {
  const usual = getDefaultHighWaterMark(false);
  expect(withoutReadAhead(() => new PassThrough()).readableHighWaterMark).toBe(1);
  expect(() => withoutReadAhead(() => JSON.parse(''))).toThrow();
  expect(new PassThrough().readableHighWaterMark).toBe(usual);
});
