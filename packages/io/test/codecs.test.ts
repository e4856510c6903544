import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  autoKey,
  autoValue,
  ByteWriter,
  readVInt,
  readVLong,
  vintSize,
  writables,
  writeVInt,
  writeVLong,
} from '@howdah/io';
import { toJson } from '@howdah/io/framework';
import { Tag } from '../src/codecs/auto-encoding.js';
import { writeOrderedNumber } from '../src/codecs/ordered-numbers.js';

function encode(codec, value) {
  const out = new ByteWriter(1);
  codec.write(value, out);
  return out.written();
}
const decode = (codec, bytes) =>
  codec.read(Uint8Array.from([9, ...bytes, 0xff]), 1, bytes.length + 1);
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const hash = (codec, value) => codec.hash(encode(codec, value), 0, encode(codec, value).length);

function print(codec, value) {
  const out = new ByteWriter();
  codec.print(value, out);
  return Buffer.from(out.written()).toString();
}

function compare(codec, left, right) {
  const [a, b] = [encode(codec, left), encode(codec, right)];
  const sign = Math.sign(codec.order.compare(a, 0, a.length, b, 0, b.length)) || 0;
  for (let depth = 0; codec.order.digit; depth++) {
    const [x, y] = [a, b].map((bytes) => codec.order.digit(bytes, 0, bytes.length, depth));
    const hasNextDigit = (x & 4) !== 0;
    if (x === y && hasNextDigit) continue;
    expect(Math.sign(x - y), 'digits must agree with compare').toBe(sign);
    break;
  }
  return sign;
}

const text = fc.oneof(
  fc.string({ unit: 'binary', size: 'medium' }),
  fc.string({ unit: fc.constantFrom('\0', 'a', 'ÿ') }),
);
const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
const natural = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const asUtf8 = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

const { value: anything } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      text,
      fc.double(),
      fc.integer(),
      fc.bigInt(),
      fc.boolean(),
      fc.constant(null),
      fc.uint8Array(),
    ),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.oneof(text, fc.constant('__proto__')), tie('value'), {
      maxKeys: 4,
      noNullPrototype: true,
    }),
  ),
}));

describe('variable-length integers', () => {
  test.each([
    [127, '7f'],
    [-112, '90'],
    [128, '8f80'],
    [256, '8e0100'],
    [-113, '8770'],
  ])("%i has Hadoop's bytes", (value, bytes) => {
    expect(hex(encode({ write: writeVInt }, value))).toBe(bytes);
    expect(hex(encode({ write: writeVLong }, BigInt(value)))).toBe(bytes);
  });

  test('read back', () => {
    fc.assert(
      fc.property(fc.integer(), long, (int, big) => {
        const [a, b] = [encode({ write: writeVInt }, int), encode({ write: writeVLong }, big)];
        expect([readVInt(a, 0), vintSize(a, 0)]).toEqual([int, a.length]);
        expect([readVLong(b, 0), vintSize(b, 0)]).toEqual([big, b.length]);
      }),
    );
  });
});

describe('Writables', () => {
  test.each([
    ['text', text, asUtf8],
    ['textBytes', fc.uint8Array({ size: 'large' }), Buffer.compare],
    ['bytes', fc.uint8Array(), Buffer.compare],
    ['int', fc.integer(), natural],
    ['vint', fc.integer(), natural],
    ['long', long, natural],
    ['vlong', long, natural],
    ['float', fc.float({ noNaN: true }).filter(Boolean), natural],
    ['double', fc.double({ noNaN: true }).filter(Boolean), natural],
    ['boolean', fc.boolean(), natural],
  ])('%s reads back and sorts by value', (name, values, order) => {
    const codec = writables[name];
    fc.assert(
      fc.property(values, values, (a, b) => {
        expect(decode(codec, encode(codec, a))).toEqual(a);
        expect(compare(codec, a, b)).toBe(order(a, b));
      }),
    );
  });

  test('numbers print as in Java', () => {
    expect([1, 0.001, 1e7, 1.5e-4, -0].map((value) => print(writables.double, value))).toEqual([
      '1.0',
      '0.001',
      '1.0E7',
      '1.5E-4',
      '-0.0',
    ]);
    expect(print(writables.float, 0.1)).toBe('0.1');
  });

  test.each([
    ['int', 2 ** 31],
    ['int', 1.5],
    ['long', 2n ** 63n],
    ['long', 2 ** 53],
    ['text', 1],
    ['null', 0],
  ])('%s refuses %s', (name, value) => {
    expect(() => encode(writables[name], value)).toThrow(/cannot be stored/);
  });
});

describe.each([
  ['text', writables.text],
  ['no declared codec', autoKey],
])('strings with %s', (_name, codec) => {
  test('hash as Text', () => {
    expect(['', 'a', 'hello', 'hadoop', 'é'].map((key) => hash(codec, key))).toEqual([
      1, 128, 127791473, -337361050, -1017,
    ]);
  });

  test('sort as UTF-8, not as UTF-16', () => {
    expect(['\u{1F680}', '\uFF21', 'z'].sort((a, b) => compare(codec, a, b))).toEqual([
      'z',
      '\uFF21',
      '\u{1F680}',
    ]);
  });

  test('keep a leading U+FEFF', () => {
    expect(decode(codec, encode(codec, '\uFEFFa'))).toBe('\uFEFFa');
  });

  test('may not hold a lone surrogate', () => {
    expect(() => encode(codec, 'a\uD83D')).toThrow(/surrogate/);
    expect(() => print(codec, 'a\uD83D')).toThrow(/surrogate/);
  });
});

describe('with no declared codec', () => {
  test('any plain value reads back', () => {
    fc.assert(
      fc.property(anything, (value) => {
        expect(decode(autoValue, encode(autoValue, value))).toStrictEqual(value);
      }),
      { numRuns: 500 },
    );
  });

  test.each([
    ['numbers', fc.oneof(fc.double({ noNaN: true }), fc.integer()), natural],
    ['bigints', fc.bigInt(), natural],
    ['strings', text, asUtf8],
  ])('%s sort by value, alone and element by element', (_name, values, order) => {
    const byElement = (a, b) =>
      a.map((item, i) => i < b.length && order(item, b[i])).find(Boolean) ||
      natural(a.length, b.length);
    fc.assert(
      fc.property(values, values, fc.array(values), fc.array(values), (a, b, left, right) => {
        expect(compare(autoKey, a, b)).toBe(order(a, b));
        expect(compare(autoKey, [a, ...left], [a, ...right])).toBe(byElement(left, right));
      }),
      { numRuns: 300 },
    );
  });

  test('equal keys are equal bytes', () => {
    expect(encode(autoKey, { a: -0, b: [NaN] })).toEqual(encode(autoKey, { b: [-NaN], a: 0 }));
  });

  test('integers hash as LongWritable', () => {
    for (const key of [0, -1, 7, 2 ** 40 + 5]) {
      expect([hash(autoKey, key), hash(autoKey, BigInt(key))]).toEqual(
        Array(2).fill(hash(writables.long, key)),
      );
    }
  });

  test('structures print as JSON, with every digit', () => {
    expect(print(autoValue, { b: [1, 'x\n'], a: 9007199254740993n })).toBe(
      '{"b":[1,"x\\n"],"a":9007199254740993}',
    );
    expect(print(autoKey, { b: 1, a: 2 })).toBe('{"a":2,"b":1}');
  });

  test('a Map and a Set read back with the same entries, each of its own type', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(anything, anything), { size: 'medium' }), (entries) => {
        const value = [new Map(entries), new Set(entries.map(([key]) => key))];
        expect(isDeepStrictEqual(decode(autoValue, encode(autoValue, value)), value)).toBe(true);
      }),
      { numRuns: 60 },
    );
  });

  test('equal ones are equal bytes, in whatever order they were filled, and come back sorted', () => {
    const orders = fc
      .uniqueArray(text, { size: 'medium' })
      .chain((keys) =>
        fc.tuple(fc.constant(keys), fc.shuffledSubarray(keys, { minLength: keys.length })),
      );
    const stripe = (keys) => new Map(keys.map((key) => [key, new Set(key)]));
    fc.assert(
      fc.property(orders, fc.constantFrom(autoKey, autoValue), ([keys, shuffled], codec) => {
        const stored = encode(codec, stripe(keys));
        expect(hex(encode(codec, stripe(shuffled)))).toBe(hex(stored));
        expect([...decode(codec, stored).keys()]).toEqual(keys.toSorted(asUtf8));
      }),
    );
  });

  test('a Map prints as an object and a Set as an array', () => {
    const words = new Map(Object.entries({ to: 2, be: 1, constructor: 1 }));
    expect(print(autoValue, words)).toBe('{"be":1,"constructor":1,"to":2}');
    expect(print(autoKey, new Set([10, 'a', 9]))).toBe('[9,10,"a"]');
    const others = new Map().set([1, 'x'], new Set()).set(10, null).set(9, 1n);
    expect(print(autoValue, others)).toBe('{"9":1,"10":null,"[1,\\"x\\"]":[]}');
  });

  test('a count is stored as the general writer stores any other number', () => {
    for (let count = -2; count <= 40; count++) {
      const general = new ByteWriter();
      general.writeByte(Tag.Number);
      writeOrderedNumber(count, general, true);
      expect(encode(autoValue, count)).toEqual(general.written());
    }
  });

  test('an array of words is stored and printed as it is inside another, and nothing is left after it', () => {
    const letter = fc.oneof(
      { weight: 20, arbitrary: fc.constant('a') },
      fc.constantFrom(...'\0\x1f "\\\x7f\x80\u0161'),
    );
    const word = fc.string({ unit: letter, maxLength: 6 });
    const item = fc.oneof(
      { weight: 12, arbitrary: word },
      fc.double(),
      fc.constantFrom(null, 'w'.repeat(33)),
    );
    fc.assert(
      fc.property(fc.array(item, { maxLength: 18 }), (array) => {
        const out = new ByteWriter();
        autoValue.write(array, out);
        expect(out.written()).toEqual(encode(autoValue, [array]).subarray(1, -1));
        expect(out.bytes.subarray(out.length).some(Boolean)).toBe(false);
        expect(`[${print(autoValue, array)}]`).toBe(print(autoValue, [array]));
      }),
      { numRuns: 500 },
    );
  });

  test('what is printed from the stored bytes is the JSON of what they read back as', () => {
    const name = fc.oneof(text, fc.nat(20).map(String), fc.constantFrom('"', '\\', '\n\x7f'));
    const { container } = fc.letrec((tie) => ({
      item: fc.oneof(
        { maxDepth: 2 },
        name,
        fc.nat(12),
        fc.double(),
        fc.constantFrom(null, true, false),
        tie('container'),
      ),
      entries: fc.array(fc.tuple(name, tie('item')), { maxLength: 4 }),
      container: fc.oneof(
        fc.array(tie('item'), { maxLength: 4 }),
        tie('entries').map((entries) => new Map(entries)),
        tie('entries').map(Object.fromEntries),
        tie('entries').map((entries) => new Set(entries.flat())),
        fc.array(anything, { maxLength: 2 }),
      ),
    }));
    fc.assert(
      fc.property(container, fc.constantFrom(autoKey, autoValue), (value, codec) => {
        expect(print(codec, value)).toBe(toJson(decode(codec, encode(codec, value))));
      }),
      { numRuns: 500 },
    );
  });

  test('many different words and names read back, as often as they come', () => {
    const words = Array.from({ length: 20_000 }, (_, i) => (i % 12_000).toString(36));
    const value = words.map((word, i) => ({ [`-${word}`]: word, ['__proto__']: i }));
    value.push(...words.map((word) => ({ [`-${word}`]: 1, toString: word })));
    expect(isDeepStrictEqual(decode(autoValue, encode(autoValue, value)), value)).toBe(true);
  });

  test('a container that is cut short is refused', () => {
    const stored = encode(autoValue, [new Map([['a\0b', 1]]), new Set(['c']), { d: 'e' }]);
    for (let length = 1; length < stored.length; length++)
      expect(() => decode(autoValue, stored.subarray(0, length))).toThrow(/not a value/);
  });

  const loop = [];
  loop.push(loop);
  test.each([
    [undefined],
    [new (class Tally extends Map {})()],
    [new WeakMap()],
    [new Map([['a', undefined]])],
    [new Set([new Date(0)])],
    [new Date(0)],
    [() => 1],
    [{ a: undefined }],
    [loop],
  ])('%s is refused, not altered', (value) => {
    expect(() => encode(autoValue, value)).toThrow(/cannot be stored/);
    expect(() => print(autoValue, value)).toThrow(/cannot be stored/);
  });
});
