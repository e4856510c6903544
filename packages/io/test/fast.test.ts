import fc from 'fast-check';
import { expect, test } from 'vitest';
import { autoKey, autoValue, ByteWriter, readUtf8, viewOf, writables } from '@howdah/io';
import { AsciiWindow } from '../src/fast/ascii-window.js';
import { framingOf } from '../src/fast/framing.js';
import { findLineEnd } from '../src/fast/line-ends.js';
import { cloneBytes, copyBytes } from '../src/fast/short-copies.js';
import { copyWords } from '../src/fast/words.js';

// Mostly letters, so that runs are long; and the bytes on either side of each that is looked for.
const byte = fc.oneof(
  { weight: 8, arbitrary: fc.constant(0x61) },
  fc.constantFrom(0, 9, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x7f, 0x80, 0x8a, 0x8d, 0xff),
);
/** Bytes that start at an odd place in their buffer, and a range of them. */
const range = fc
  .tuple(fc.array(byte, { maxLength: 40, size: 'max' }), fc.nat(), fc.nat())
  .map(([items, a, b]) => {
    const [start, end] = [a, b].map((at) => at % (items.length + 1)).sort((x, y) => x - y);
    return { bytes: Uint8Array.from([0x0a, ...items]).subarray(1), start, end };
  });
const strict = (bytes) => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);

test('copyWords copies what set copies, and touches nothing else', () => {
  // As the top of a double, these make NaNs of both kinds, infinities, -0 and subnormal numbers.
  const byte = fc.constantFrom(0, 0, 1, 0x7f, 0x80, 0xf0, 0xf7, 0xff);
  const source = fc.array(byte, { minLength: 1, maxLength: 40, size: 'max' });
  const length = fc.oneof(fc.nat(20), fc.nat(600));
  fc.assert(
    fc.property(source, fc.nat(9), length, fc.nat(9), (pattern, start, length, at) => {
      const from = Uint8Array.from({ length: 620 }, (_, i) => pattern[i % pattern.length]).subarray(
        1,
      );
      const [copied, expected] = [Buffer.alloc(620, 9).subarray(3), Buffer.alloc(617, 9)];
      copyWords(viewOf(from), start, start + length, viewOf(copied), at);
      expected.set(from.subarray(start, start + length), at);
      expect(Buffer.compare(copied, expected)).toBe(0);
    }),
    { numRuns: 300 },
  );
});

function orRefused(read) {
  try {
    return read();
  } catch {
    return 'refused';
  }
}

test('readUtf8 reads and refuses what a strict TextDecoder does', () => {
  fc.assert(
    fc.property(range, ({ bytes, start, end }) => {
      expect(orRefused(() => readUtf8(bytes, start, end))).toBe(
        orRefused(() => strict(bytes.subarray(start, end))),
      );
    }),
    { numRuns: 300 },
  );
});

test('it does so for every short sequence of the bytes at which the rules of UTF-8 change', () => {
  const edges = [0, 0x7f, 0x80, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0];
  const extend = (sequences) => sequences.flatMap((start) => edges.map((byte) => [...start, byte]));
  const wrong = [];
  // The last byte lies after the range, and must make no difference.
  for (const sequence of extend(extend(extend(extend([[]]))))) {
    const bytes = Uint8Array.from(sequence);
    const wanted = orRefused(() => strict(bytes.subarray(0, 3)));
    if (orRefused(() => readUtf8(bytes, 0, 3)) !== wanted) wrong.push(sequence);
  }
  expect(wrong).toEqual([]);
});

test('every character of one unit is written as by a TextEncoder, and read back', () => {
  const wrong = [];
  for (let unit = 0; unit <= 0xffff; unit++) {
    const text = `a${String.fromCharCode(unit)}я`;
    const stored = orRefused(() => written((out) => out.writeUtf8(text), 1));
    const isRight = text.isWellFormed()
      ? stored.equals(new TextEncoder().encode(text)) && readUtf8(stored) === text
      : stored === 'refused';
    if (!isRight) wrong.push(unit);
  }
  expect(wrong).toEqual([]);
});

test('copyBytes and cloneBytes copy what set and slice copy, and no clone changes another', () => {
  const source = Uint8Array.from({ length: 1300 }, (_, i) => i % 251).subarray(1);
  const ranges = fc.array(fc.tuple(fc.nat(9), fc.oneof(fc.nat(60), fc.nat(1200))), {
    maxLength: 30,
  });
  fc.assert(
    fc.property(ranges, fc.nat(9), (ranges, at) => {
      const clones = ranges.map(([start, length]) => cloneBytes(source, start, start + length));
      for (const [i, [start, length]] of ranges.entries()) {
        const wanted = source.slice(start, start + length);
        expect(Buffer.compare(clones[i], wanted)).toBe(0);
        const [copied, expected] = [Buffer.alloc(1300, 9), Buffer.alloc(1300, 9)];
        copyBytes(source, start, start + length, copied, at);
        expected.set(wanted, at);
        expect(Buffer.compare(copied, expected)).toBe(0);
      }
    }),
  );
});

function written(write, capacityBytes) {
  const out = new ByteWriter(capacityBytes);
  write(out);
  return Buffer.from(out.written());
}

test('writeUtf8 writes what a TextEncoder does', () => {
  const text = fc.string({
    unit: fc.oneof(
      { weight: 30, arbitrary: fc.constant('a') },
      fc.constantFrom(...'\0\x7f\x80\u0161\u07ff\u0800\uffff😀'),
    ),
    maxLength: 40,
    size: 'max',
  });
  fc.assert(
    fc.property(text, fc.nat(40), (text, capacityBytes) => {
      const stored = written((out) => out.writeUtf8(text), capacityBytes);
      expect(Buffer.compare(stored, new TextEncoder().encode(text))).toBe(0);
    }),
    { numRuns: 1000 },
  );
});

test('every small count comes back as it was written', () => {
  const out = new ByteWriter();
  const changed = [];
  for (let count = 0; count <= 2 ** 21 + 2; count++) {
    out.length = 0;
    autoValue.write(count, out);
    if (autoValue.read(out.bytes, 0, out.length) !== count) changed.push(count);
  }
  expect(changed).toEqual([]);
});

test.each(Object.entries({ autoKey, autoValue, textBytes: writables.textBytes }))(
  'the framing of %s writes and finds the bytes that the codec writes and prints',
  (_name, codec) => {
    const { writeHeader, textStart } = framingOf(codec);
    fc.assert(
      fc.property(fc.uint8Array({ maxLength: 300, size: 'max' }), (value) => {
        const stored = written((out) => codec.write(value, out));
        const header = written((out) => writeHeader(value.length, out));
        expect(stored.equals(Buffer.concat([header, value]))).toBe(true);
        const printed = written((out) => codec.print(value, out));
        expect(printed.equals(stored.subarray(textStart(stored, 0)))).toBe(true);
      }),
      { numRuns: 30 },
    );
  },
);

test('no text is found in a number, or in what a codec of the job stores', () => {
  const textStart = (codec, value) =>
    framingOf(codec).textStart(
      written((out) => codec.write(value, out)),
      0,
    );
  expect(textStart(writables.text, 'é'.repeat(100))).toBe(2);
  expect(textStart(autoValue, 'é')).toBe(1);
  expect(textStart(autoValue, 7)).toBe(-1);
  expect(textStart({ ...writables.text, print() {} }, 'é')).toBe(-1);
});

test('a whole number is stored as its double, less the zeros at the end', () => {
  const powers = Array.from({ length: 34 }, (_, bits) => [
    2 ** bits,
    2 ** bits + 1,
    2 ** (bits + 1) - 1,
  ]);
  for (const number of [
    ...powers.flat(),
    ...fc.sample(fc.integer({ min: 1, max: 2 ** 22 }), 100),
  ]) {
    const double = Buffer.alloc(8);
    double.writeDoubleBE(number);
    double[0] |= 0x80;
    const length = double.readInt32BE(4) === 0 ? double.findLastIndex(Boolean) + 1 : 8;
    const stored = written((out) => autoValue.write(number, out));
    expect(stored.toString('hex', 1)).toBe(double.toString('hex', 0, length));
  }
});

test('an AsciiWindow gives the text of each ASCII range, in any order, and declines the rest', () => {
  const text = fc
    .array(fc.tuple(fc.string({ unit: 'binary', maxLength: 1 }), fc.lorem(), fc.nat(30)))
    .map((parts) => parts.map(([odd, words, times]) => odd + words.repeat(times)).join(''));
  const reads = fc.array(fc.tuple(fc.nat(1), fc.nat(1500), fc.nat(700)), { size: 'medium' });
  fc.assert(
    fc.property(text, text, reads, (first, second, reads) => {
      const chunks = [Buffer.from(first), Buffer.from(second)];
      const window = new AsciiWindow();
      for (const [chunk, at, length] of reads) {
        const bytes = chunks[chunk];
        const [start, end] = [at, at + length].map((place) => Math.min(place, bytes.length));
        const wanted = bytes.subarray(start, end);
        const isAscii = wanted.every((byte) => byte <= 0x7f);
        expect(window.read(bytes, start, end)).toBe(isAscii ? strict(wanted) : undefined);
      }
    }),
    { numRuns: 50 },
  );
});

test('findLineEnd stops where a loop over the bytes does', () => {
  const near = [0, 1, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x22, 0x23, 0x7f, 0x80, 0x8a, 0x8d, 0xa2, 0xff];
  const content = fc.array(fc.constantFrom(...near), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(content, fc.nat(5), fc.constantFrom(undefined, 0x22), (bytes, cut, also) => {
      const [start, end] = [Math.min(cut, bytes.length), bytes.length];
      const first = bytes.findIndex((byte, at) => at >= start && [0x0a, 0x0d, also].includes(byte));
      const view = new DataView(Uint8Array.of(...bytes, 1, 0x0a).buffer);
      expect(findLineEnd(view, start, end, also)).toBe(first < 0 ? end : first);
    }),
    { numRuns: 1000 },
  );
});
