import { runClause } from '@howdah/conformance';
import { describe, expect, test } from 'vitest';
import { ports } from './support/ports.js';

describe.each(ports)('$prefix', ({ prefix, clauses, optionsFor, broken }) => {
  const ids = clauses.map(({ clause }) => clause.id);
  const cheap = clauses.filter(({ clause }) => !clause.isCostly);

  test('the clauses are numbered from 1, and each has a broken adapter to catch', () => {
    const own = ids.filter((id) => !id.startsWith('CLUSTER'));
    expect(own).toEqual(own.map((_, index) => `${prefix}-${index + 1}`));
    expect(Object.keys(broken).sort()).toEqual(cheap.map(({ clause }) => clause.id).sort());
  });

  for (const { spec, clause } of cheap) {
    test(`${clause.id} passes the adapter that the broken ones wrap`, async () => {
      expect(await runClause(spec, clause, optionsFor(clause))).toEqual({ status: 'passed' });
    });

    for (const [mistake, factory] of Object.entries(broken[clause.id] ?? {})) {
      test(`${clause.id} fails one that ${mistake}`, async () => {
        const outcome = await runClause(spec, clause, { ...optionsFor(clause), factory });
        expect(outcome.status).toBe('failed');
        // That would be a bug in the broken adapter, and not the mistake that it is meant to show.
        expect(outcome.cause).not.toBeInstanceOf(TypeError);
      });
    }
  }
});
