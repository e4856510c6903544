import type { Pair } from './definition.js';

/** A pair on its way to a named output. */
export class NamedPair {
  constructor(
    /** The output. */
    readonly name: string,
    /** The key. */
    readonly key: unknown,
    /** The value. */
    readonly value: unknown,
  ) {}
}

/**
 * A pair for the files `<name>-m-00000` or `<name>-r-00000` in the job's output, in place of the
 * usual way. A name may have slashes, which make folders. This is Hadoop's `MultipleOutputs`.
 *
 * @example
 * ```ts
 * yield isValid(line) ? [line, 1] : named('rejected', offset, line);
 * ```
 */
export function named(name: string, key: unknown, value: unknown): Pair<never, never> {
  // Typed as a pair of nothing, so that it fits among a function's other pairs.
  return new NamedPair(name, key, value) as unknown as Pair<never, never>;
}
