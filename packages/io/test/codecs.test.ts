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

function encode(codec, value) {
  const out = new ByteWriter(1);
  codec.write(value, out);
  return out.written();
}
const decode = (codec, bytes) => codec.read(Uint8Array.of(9, ...bytes, 0xff), 1, bytes.length + 1);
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

  const loop = [];
  loop.push(loop);
  test.each([[undefined], [new Map()], [new Date(0)], [() => 1], [{ a: undefined }], [loop]])(
    '%s is refused, not altered',
    (value) => {
      expect(() => encode(autoValue, value)).toThrow(/cannot be stored/);
      expect(() => print(autoValue, value)).toThrow(/cannot be stored/);
    },
  );
});
