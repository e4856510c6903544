import { inspect, isDeepStrictEqual } from 'node:util';
import { hasCode, messageOf, type ErrorCode } from '@howdah/contracts';

/** An adapter has failed a clause. The message is complete, and is shown without a stack. */
export class Violation extends Error {
  /** The id of the clause that is broken, if the check that found this belongs to another. */
  breaks?: string;
}

/** Throws `problem` unless `condition` holds. */
export function expectThat(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Violation(problem);
}

/** Compares plain values. `what` starts the sentence "... should be 3, but is 4." */
export function expectEqual(what: string, actual: unknown, expected: unknown): void {
  if (isDeepStrictEqual(actual, expected)) return;
  throw new Violation(`${what} should be ${show(expected)}, but is ${show(actual)}.`);
}

/** Compares bytes, and reports where they first differ. */
export function expectBytes(what: string, actual: unknown, expected: Uint8Array): void {
  if (!(actual instanceof Uint8Array)) {
    throw new Violation(`${what} should be ${expected.length} bytes, but is ${show(actual)}.`);
  }
  expectEqual(`${what}: the length`, actual.length, expected.length);
  if (isSameBytes(actual, expected)) return;
  const at = actual.findIndex((byte, index) => byte !== expected[index]);
  expectEqual(`${what}: byte ${at}`, actual[at], expected[at]);
}

/** Whether two arrays hold the same bytes. */
export function isSameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return Buffer.compare(a, b) === 0;
}

/** Expects `call` to reject with one of `codes`, and resolves to the error. */
export async function expectCode(
  what: string,
  call: () => Promise<unknown>,
  ...codes: readonly ErrorCode[]
): Promise<unknown> {
  const expected = `${what} should reject with the code ${codes.join(' or ')}`;
  let promise: Promise<unknown>;
  try {
    promise = call();
  } catch (cause) {
    throw new Violation(`${expected}, but throws before it returns a promise.`, { cause });
  }
  const [result] = await Promise.allSettled([promise]);
  expectThat(result.status === 'rejected', `${expected}, but succeeds.`);
  const cause: unknown = result.reason;
  if (hasCode(cause, ...codes)) return cause;
  const code = show((cause as { code?: unknown } | undefined)?.code);
  throw new Violation(`${expected}, but its code is ${code}: ${messageOf(cause)}`, { cause });
}

/** Named calls, such as every method of a port. */
export type Calls = Readonly<Record<string, () => Promise<unknown>>>;

/** Expects each of `calls`, in turn, to reject with `code`. */
export async function expectCodes(calls: Calls, code: ErrorCode): Promise<void> {
  for (const [what, call] of Object.entries(calls)) await expectCode(what, call, code);
}

/** Expects one of `calls` to succeed and the rest to reject with `code`. Resolves to the one result. */
export async function expectOneSuccess<T>(
  what: string,
  calls: readonly Promise<T>[],
  code: ErrorCode,
): Promise<T> {
  const results = await Promise.allSettled(calls);
  const successes = results.filter((result) => result.status === 'fulfilled');
  expectEqual(`Of ${calls.length} ${what} at once, the number that succeed`, successes.length, 1);
  for (const [index, call] of calls.entries()) {
    if (results[index] !== successes[0])
      await expectCode('Each of the other calls', () => call, code);
  }
  return successes[0]!.value;
}

/** A value, short enough for a message. */
export function show(value: unknown): string {
  return inspect(value, { breakLength: Infinity, compact: true, maxArrayLength: 12 });
}
