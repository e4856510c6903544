import { runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';
import { schedulerCases } from './support/schedulers.js';

const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Random inputs for each clause and seed. The suites themselves take ten. */
const RUNS = 2;

/** The model is deterministic, so an input that has passed under one seed need not run again. */
function onceEach(clause) {
  const passed = new Set();
  async function check(subject, input) {
    if (!passed.has(JSON.stringify(input))) await clause.check(subject, input);
    passed.add(JSON.stringify(input));
  }
  return { ...clause, check };
}

describe.each(schedulerCases)('$prefix', ({ spec, correct, broken }) => {
  test.each(Object.keys(correct))('%s passes on 100 seeds', async (name) => {
    for (const clause of spec.clauses) {
      const once = onceEach(clause);
      for (const seed of seeds(100)) {
        const outcome = await runClause(spec, once, { factory: correct[name], seed, runs: RUNS });
        expect({ id: clause.id, ...outcome }).toEqual({ id: clause.id, status: 'passed' });
      }
    }
  });

  for (const clause of spec.clauses) {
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
