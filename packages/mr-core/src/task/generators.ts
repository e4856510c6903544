/*
 * Most jobs are written as generator functions. Each such function gives its objects another shape,
 * and each attempt has the job's functions afresh. So code that looks up `next` on them is slow, and
 * V8 keeps throwing it away. What is here lets a loop do without that.
 */

const generatorPrototype = Object.getPrototypeOf(function* (): Generator {}.prototype) as Generator;

/** The `next` of every generator. */
export const resume: Iterator<unknown>['next'] = generatorPrototype.next;

/** Whether all that `fn` returns is a generator that nobody has given methods of its own. */
export function isPlainGeneratorFunction(fn: object): boolean {
  const prototype = Object(Reflect.get(fn, 'prototype')) as object;
  return (
    Object.prototype.toString.call(fn) === '[object GeneratorFunction]' &&
    // A proxy may return anything, and shows only in that it has no source.
    !/\[native code\]\s*\}$/.test(Function.prototype.toString.call(fn)) &&
    Object.getPrototypeOf(prototype) === generatorPrototype &&
    Reflect.ownKeys(prototype).length === 0
  );
}
