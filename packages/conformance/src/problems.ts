/* How an error from a check becomes the problem that a report shows. */
import { messageOf } from '@howdah/contracts';
import { describeSource } from './calls.js';
import { Violation } from './expect.js';

/** What went wrong, in a sentence. */
export function problemOf(error: unknown): string {
  if (error instanceof Violation) return error.message;
  const { code, name } = Object(error) as NodeJS.ErrnoException;
  const call = describeSource(error) ?? 'A call';
  return `${call} should succeed, but fails with ${code || name || typeof error}: ${messageOf(error)}`;
}

/**
 * Runs a part of a check that tests the promise of another clause, such as one step of a sequence.
 * A failure then names that clause. If these are nested, the innermost decides.
 */
export async function underClause<T>(id: string, part: () => T | Promise<T>): Promise<T> {
  try {
    return await part();
  } catch (cause) {
    const violation =
      cause instanceof Violation ? cause : new Violation(problemOf(cause), { cause });
    violation.breaks ??= id;
    throw violation;
  }
}
