import { runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';
import { costly, inMemory } from './adapters.js';

const SEEDS = 100;
// `npm run test:seeds` takes the costly ones. The other tests give them fewer inputs.
const adapters = process.env.HOWDAH_COSTLY_ADAPTERS ? costly : inMemory;

describe.each(adapters)('$name, on 100 seeds', ({ clauses, options }) => {
  for (const { spec, clause } of clauses.filter((one) => !one.clause.isCostly)) {
    test(clause.id, { timeout: Infinity }, async (context) => {
      const first = await runClause(spec, clause, { ...options, seed: 1 });
      if (first.status === 'skipped') context.skip(`It needs ${first.needs}.`);
      expect(first).toEqual({ status: 'passed' });
      // A seed chooses the random inputs and nothing else, so the fixed ones are not tried again.
      const random = { ...clause, examples: [] };
      for (let seed = 2; clause.given && seed <= SEEDS; seed++) {
        expect(await runClause(spec, random, { ...options, seed })).toEqual({ status: 'passed' });
      }
    });
  }
});
