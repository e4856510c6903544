import { runClause, transportSpec } from '@howdah/conformance';
import { expect, test } from 'vitest';
import { simulatedNetwork } from './subjects.js';

// The quick tests have the other clauses. Those with `needs` are about real sockets and processes.
const costly = transportSpec.clauses.filter(({ isCostly, needs }) => isCostly && !needs);

test.each(costly)('the simulated network meets $id', async (clause) => {
  expect(await runClause(transportSpec, clause, simulatedNetwork())).toEqual({ status: 'passed' });
});
