import { runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';
import { outcomeOfCorrect, schedulerCases } from './support/schedulers.js';

const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Random inputs for each clause and seed. The suites themselves take more. */
const RUNS = 1;

describe.each(schedulerCases)('$prefix', ({ spec, correct, broken }) => {
  test.each(Object.keys(correct))('%s passes on 100 seeds', async (name) => {
    const factory = correct[name];
    // The one that starts a second process is checked through `howdah conform`.
    for (const clause of spec.clauses.filter(({ id }) => !/^SCHED-2[01]$/.test(id))) {
      for (const seed of seeds(clause.given ? 100 : 1)) {
        // A seed chooses only the random inputs.
        const once = seed === 1 ? clause : { ...clause, examples: [] };
        const outcome = await runClause(spec, once, { factory, seed, runs: RUNS });
        expect({ id: clause.id, ...outcome }).toEqual({
          id: clause.id,
          ...outcomeOfCorrect(clause, factory),
        });
      }
    }
  });

  for (const clause of spec.clauses.filter(({ isCostly }) => !isCostly)) {
    test.each(Object.keys(broken[clause.id]))(
      `on each of 20 seeds, ${clause.id} fails one that %s`,
      async (mistake) => {
        const factory = broken[clause.id][mistake];
        for (const seed of seeds(20)) {
          const { status } = await runClause(spec, clause, { factory, seed, shrink: false });
          expect({ seed, status }).toEqual({ seed, status: 'failed' });
        }
      },
    );
  }
});
