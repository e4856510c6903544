import { clausesOf, hdfsFixture, localFixture, runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';

const costly = clausesOf('filesystem').filter(({ clause }) => clause.isCostly);
const needsProcess = ({ clause }) => clause.needs?.description.includes('`location`');

// The quick tests give both the other clauses.
describe.each([
  { module: 'local', factory: localFixture, clauses: costly },
  { module: 'hdfs', factory: hdfsFixture, clauses: costly.filter((one) => !needsProcess(one)) },
])('$module', ({ clauses, ...options }) => {
  test.each(clauses)('passes $clause.id', { timeout: Infinity }, async ({ spec, clause }) => {
    expect(await runClause(spec, clause, { ...options, runs: 2 })).toEqual({ status: 'passed' });
  });
});
