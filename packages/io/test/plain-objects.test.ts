import fc from 'fast-check';
import { expect, test } from 'vitest';
import { autoKey, autoValue, ByteWriter } from '@howdah/io';
import { objectInOrder, propertyNames } from '@howdah/io/framework';

const objectWith = (...names) => objectInOrder(names.map((name) => [name, name]));

function stored(codec, value) {
  const out = new ByteWriter();
  codec.write(value, out);
  return codec.read(out.bytes, 0, out.length);
}

test('any order of names survives a copy and the codec of values', () => {
  const name = fc.constantFrom('a', 'b', '', '__proto__', '0', '7', '10', '01', '-1', '4294967296');
  fc.assert(
    fc.property(fc.uniqueArray(name), (names) => {
      const object = objectWith(...names);
      expect(Object.keys(object)).toEqual(names);
      expect(propertyNames({ ...object })).toEqual(names);
      expect(Object.keys(stored(autoValue, [{ ...object }])[0])).toEqual(names);
    }),
  );
});

test('a copy of two objects has the order of both', () => {
  const joined = { ...objectWith('id', '9', 'x'), ...objectWith('id', '3', '2'), last: 1 };
  expect(propertyNames(joined)).toEqual(['id', '9', 'x', '3', '2', 'last']);
});

test('an object that is changed keeps the order of what is left', () => {
  const object = objectWith('a', '2', 'b', '1');
  delete object.a;
  object.c = 'c';
  expect(JSON.stringify(object)).toBe('{"2":"2","b":"b","1":"1","c":"c"}');
});

test('ordinary objects, and all keys, come back with nothing added', () => {
  const counts = { 9: 1, 10: 2, many: 3 };
  expect(Reflect.ownKeys(stored(autoValue, counts))).toEqual(['9', '10', 'many']);
  expect(Reflect.ownKeys(stored(autoKey, objectWith('many', '10', '9')))).toEqual([
    '9',
    '10',
    'many',
  ]);
});
