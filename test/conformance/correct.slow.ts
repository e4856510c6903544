import { runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';
import { costly, inMemory } from './adapters.js';

// `npm run test:seeds` gives the costly adapters all 100 seeds too.
const adapters = [
  ...inMemory.map((adapter) => ({ ...adapter, seeds: 100 })),
  ...costly.map((adapter) => ({ ...adapter, seeds: Number(process.env.HOWDAH_COSTLY_SEEDS ?? 1) })),
];

describe.each(adapters)('$name, with $seeds seeds', ({ clauses, options, seeds }) => {
  for (const { spec, clause } of clauses) {
    test(clause.id, { timeout: Infinity }, async (context) => {
      const first = await runClause(spec, clause, { ...options, seed: 1 });
      if (first.status === 'skipped') context.skip(`It needs ${first.needs}.`);
      expect(first).toEqual({ status: 'passed' });
      // A seed chooses the random inputs and nothing else, so the fixed ones are not tried again.
      const random = { ...clause, examples: [] };
      for (let seed = 2; clause.given && seed <= seeds; seed++) {
        expect(await runClause(spec, random, { ...options, seed })).toEqual({ status: 'passed' });
      }
    });
  }
});
