/*
 * A job's file is evaluated again for each attempt, so its generators have a new class each time. Code
 * that reads a property of one is thrown away and compiled again. These functions read none.
 */

const GENERATOR = (Object.getPrototypeOf(function* () {}) as { prototype: Generator }).prototype;

/** Whether `value` is what a `function*` returns. */
export function isGenerator(value: unknown): value is Iterator<unknown> {
  return Object.prototype.isPrototypeOf.call(GENERATOR, value as object);
}

/** The same as `generator.next()`. */
export function resume(generator: Iterator<unknown>): IteratorResult<unknown> {
  return GENERATOR.next.call(generator);
}
