import type { Plan } from './plan/plan.js';
import { play, type Finding, type Outcome } from './play.js';

/** A plan that fails, and how. */
export interface Failure {
  /** The plan. */
  readonly plan: Plan;
  /** What the checker found. */
  readonly finding: Finding;
}

/**
 * The same plan with the fewest of its faults that make the same checker complain. It tries no
 * fault, then each alone, then each pair, and so on: leaving one out shifts all that follows, so a
 * greedy search would often stop short.
 * @param run - Plays a plan in the way that the failure came about.
 */
export async function shrink(
  failure: Failure,
  run: (plan: Plan) => Promise<Pick<Outcome, 'finding'>> = play,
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
