import type { Plan } from './plan/plan.js';
import { play, type Finding, type RunResult } from './play.js';

/** A plan, and the violation that running it causes. */
export interface Failure {
  readonly plan: Plan;
  readonly finding: Finding;
}

/**
 * Finds the smallest subset of a plan's faults that makes the same checker fail. It tries no fault,
 * then each fault alone, then each pair, and so on. Removing one fault changes the timing of all
 * later events, so a greedy search would often miss the smallest subset.
 * @param run - Runs a plan with the options of the run that failed.
 */
export async function shrink(
  failure: Failure,
  run: (plan: Plan) => Promise<Pick<RunResult, 'finding'>> = play,
): Promise<Failure> {
  const all = failure.plan.faults;
  for (let size = 0; size < all.length; size++) {
    for (const faults of subsets(all, size)) {
      const plan = { ...failure.plan, faults };
      const { finding } = await run(plan);
      if (finding?.checker === failure.finding.checker) return { plan, finding };
    }
  }
  return failure;
}

function* subsets<T>(items: readonly T[], size: number): Generator<T[], void> {
  if (size === 0) return yield [];
  for (const [index, item] of items.entries()) {
    for (const rest of subsets(items.slice(index + 1), size - 1)) yield [item, ...rest];
  }
}
