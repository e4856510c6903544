/* A process that an adapter has ended cannot shrink its own input, so its parent does. */
import { defaultDeadlineMs } from '@howdah/isolation';
import fc from 'fast-check';
import { sequencesOf } from '../sequences.js';
import type { CheckedClause } from './clause-request.js';
import { decodeInput, encodeInput } from './encoded-input.js';

/** Each try costs a process. Shrinking also stops after as long as one trial may take. */
const MAX_TRIES = 60;

/**
 * Leaves steps out of the sequence in `crash`, for as long as the rest still fails.
 * @param check - Checks the clause in a new process, with only this input, from `encodeInput`.
 */
export async function shrinkCrash(
  crash: CheckedClause,
  check: (input: unknown) => Promise<CheckedClause>,
): Promise<CheckedClause> {
  const input = decodeInput(crash.finding?.input) as { steps: unknown[] };
  const endMs = performance.now() + defaultDeadlineMs();
  let triesLeft = MAX_TRIES;
  // A late error may come from an earlier input. Then only the seed replays it.
  let shortest: CheckedClause = { ...crash, finding: undefined };

  const anySteps = sequencesOf<unknown>(fc.constant(undefined), 0);
  const passes = fc.asyncProperty(anySteps, async (steps) => {
    if (triesLeft-- <= 0 || performance.now() > endMs) return true;
    const { result, finding } = await check(encodeInput({ ...input, steps }));
    if (result.status !== 'failed') return true;
    shortest = { request: crash.request, result, finding };
    return false;
  });
  await fc.check(passes, { examples: [[input.steps]], numRuns: 1 });
  return shortest;
}
