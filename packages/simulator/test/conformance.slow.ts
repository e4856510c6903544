import { runClause, storageSpec } from '@howdah/conformance';
import { expect, test } from 'vitest';
import { simulatedDisk } from './subjects.js';

// The quick tests have the other clauses. No other process can open a simulated disk.
const costly = storageSpec.clauses.filter(
  ({ isCostly, needs }) => isCostly && !needs?.description.includes('`module`'),
);

test.each(costly)('the simulated disk passes $id', async (clause) => {
  expect(await runClause(storageSpec, clause, simulatedDisk())).toEqual({ status: 'passed' });
});
