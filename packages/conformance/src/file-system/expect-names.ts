import { expectEqual, expectThat, show } from '../expect.js';

/** Compares two lists of names that may be long, and reports the first few that differ. */
export function expectNames(
  what: string,
  actual: readonly string[],
  expected: readonly string[],
): void {
  const [found, wanted] = [new Set(actual), new Set(expected)];
  const missing = expected.filter((name) => !found.has(name));
  expectThat(missing.length === 0, `${what} lacks ${show(missing)}.`);
  const extra = actual.filter((name) => !wanted.has(name));
  expectThat(extra.length === 0, `${what} should not have ${show(extra)}.`);
  for (const [index, name] of actual.entries()) {
    if (name !== expected[index]) expectEqual(`${what}: entry ${index}`, name, expected[index]);
  }
}
