import fc from 'fast-check';
import { sequencesOf } from '../../sequences.js';
import { hasCache } from '../cache.js';
import { clause } from '../subject.js';
import { startTimeBudget } from '../../time-budget.js';
import { anyStep, FIXED_STEPS } from './steps.js';
import { ModelTracker } from './tracker.js';

/** The other clauses, held to in any order of calls. */
export const modelClause = clause({
  id: 'LAUNCH-48',
  level: 'MUST',
  text: "The other clauses hold through any sequence of attempts, failures, kills, releases, and new launchers in the same folder. No attempt gets another job's code or configuration.",
  reason: 'What is kept between calls goes wrong only after a certain history.',
  isCostly: true,
  given: fc.record({ steps: sequencesOf(anyStep, 150) }),
  examples: [{ steps: [...FIXED_STEPS] }],
  runs: 2,
  async check(subject, { steps }) {
    const tracker = new ModelTracker(subject, await hasCache.isDeclaredBy(subject, subject.trial));
    const hasTime = startTimeBudget({ elapsedMs: 1200 });
    for (const [index, step] of steps.entries()) {
      if (index >= FIXED_STEPS.length && !hasTime()) break;
      await tracker.take(step);
    }
    await tracker.end();
  },
});
