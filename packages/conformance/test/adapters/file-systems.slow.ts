import { clausesOf, hdfsFixture, localFixture, runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';

const costly = clausesOf('filesystem').filter(({ clause }) => clause.isCostly);
const without = (member) =>
  costly.filter(({ clause }) => !clause.needs?.description.includes(member));

// The quick tests give both the other clauses.
describe.each([
  { module: 'local', factory: localFixture, clauses: without('`faults') },
  { module: 'hdfs', factory: hdfsFixture, clauses: without('`location`') },
])('$module', ({ clauses, ...options }) => {
  test.each(clauses)('passes $clause.id', { timeout: Infinity }, async ({ spec, clause }) => {
    expect(await runClause(spec, clause, { ...options, runs: 2 })).toEqual({ status: 'passed' });
  });
});
