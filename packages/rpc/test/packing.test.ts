import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../src/packing.js';

const frameOf = (line, ...bytes) => Uint8Array.of(...Buffer.from(`${line}\n`), ...bytes);

test('a frame is a line of JSON, and then the bytes of its arrays', () => {
  const value = { a: Uint8Array.of(1, 10), n: -12n, x: Infinity, s: '$é', b: [Uint8Array.of(3)] };
  const line = '{"a":"$b2","n":"$n-12","x":"$xInfinity","s":"$$é","b":["$b1"]}';
  expect(pack(value)).toEqual(frameOf(line, 1, 10, 3));
});

test('text that looks like a tag stays text, and each array comes back to its own place', () => {
  const text = fc.string({ unit: fc.constantFrom(...'$bnx1\n"\\€', '\ud83d', '\ufeff') });
  const leaf = fc.oneof(text, fc.uint8Array(), fc.bigInt(), fc.constantFrom(NaN, -Infinity));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie('value')),
      // An object lists keys that are numbers first, whenever they were added.
      fc.dictionary(fc.oneof(text, fc.nat(9).map(String)), tie('value'), { noNullPrototype: true }),
    ),
  }));
  fc.assert(fc.property(value, (sent) => void expect(unpack(pack(sent))).toStrictEqual(sent)));
});

test.each([
  ['no end of line', Buffer.from('{}'), /JSON/],
  ['fewer bytes than it claims', frameOf('"$b30000000"', 1), /do not fit/],
  ['more bytes than it claims', frameOf('"$b1"', 1, 2), /do not fit/],
  [
    'a length that would step back',
    frameOf('["$b2","$b-1"]', 1),
    /must be a whole number of bytes/,
  ],
  ['a length that is not a number', frameOf('"$bx"'), /must be a whole number of bytes/],
  ['an unknown tag', frameOf('"$q"'), /unknown/],
  ['a key called __proto__', frameOf('[{"__proto__":{}}]'), /__proto__/],
])('a frame with %s is refused', (_, frame, problem) => {
  expect(() => unpack(frame)).toThrow(problem);
});

test('packing leaves the value as it was, and does not call `toJSON`', () => {
  class Point {
    x = 1;
    toJSON() {
      return 'something else';
    }
  }
  const make = () => ({ list: [{ n: 1n }, 2], inner: { s: '$', point: new Point() } });
  const value = make();
  expect(unpack(pack(value))).toEqual({ list: [{ n: 1n }, 2], inner: { s: '$', point: { x: 1 } } });
  expect(value).toStrictEqual(make());
});
