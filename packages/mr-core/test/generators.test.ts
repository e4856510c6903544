import { expect, test } from 'vitest';
import { isPlainGeneratorFunction } from '../src/task/generators.js';

function* count() {
  yield 1;
}

/** A fresh generator function, after `change` has had its way with it. */
function changed(change) {
  function* fn() {}
  change(fn);
  return fn;
}

test('a generator function is plain, as a declaration and as a method', () => {
  expect([count, { *map() {} }.map].map(isPlainGeneratorFunction)).toEqual([true, true]);
});

test.each([
  ['a function that returns a generator', () => count()],
  ['an async generator function', async function* () {}],
  ['a proxy of one', new Proxy(count, { apply: () => [] })],
  ['a bound one', count.bind(null)],
  [
    'a wrapper that borrows its prototype',
    Object.assign(function () {}, { prototype: count.prototype }),
  ],
  ['one with its own next', changed((fn) => (fn.prototype.next = () => ({ done: true })))],
  ['one with its own iterator', changed((fn) => (fn.prototype[Symbol.iterator] = count))],
  ['one with no prototype', changed((fn) => (fn.prototype = null))],
])('%s is not plain', (_name, fn) => {
  expect(isPlainGeneratorFunction(fn)).toBe(false);
});
