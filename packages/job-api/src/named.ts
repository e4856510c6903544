import type { Pair } from './definition.js';

/** What {@link named} returns. The framework recognises it among a function's pairs. */
export class NamedPair {
  constructor(
    readonly name: string,
    readonly key: unknown,
    readonly value: unknown,
  ) {}
}

/**
 * A pair for the files `<name>-m-00000` or `<name>-r-00000` in the job's output, in place of the
 * shuffle or the part file. A name may have slashes, which make folders. This is Hadoop's `MultipleOutputs`.
 *
 * @example
 * ```ts
 * yield isValid(line) ? [line, 1] : named('rejected', offset, line);
 * ```
 *
 * @see [Named outputs](manual:more-jobs#named-outputs)
 */
export function named(name: string, key: unknown, value: unknown): Pair<never, never> {
  // Typed as a pair of `never`, so that it fits among a function's other pairs.
  return new NamedPair(name, key, value) as unknown as Pair<never, never>;
}
