import { runClause, schedulerSpec, schedulerSuite } from '@howdah/conformance';
import { fair } from '@howdah/scheduler-fair';
import { describe, expect, test } from 'vitest';
import { brokenSchedulers } from './broken/schedulers.js';
import { schedulerCases } from './support/schedulers.js';

describe.each(schedulerCases)('$prefix', ({ prefix, spec, correct, broken }) => {
  test('the clauses are numbered from 1, and each has a broken scheduler to catch', () => {
    const ids = spec.clauses.map(({ id }) => id);
    expect(ids).toEqual(ids.map((_, index) => `${prefix}-${index + 1}`));
    expect(Object.keys(broken)).toEqual(ids);
  });

  for (const clause of spec.clauses) {
    test.each(Object.keys(correct))(`${clause.id} passes %s`, async (name) => {
      expect(await runClause(spec, clause, { factory: correct[name] })).toEqual({
        status: 'passed',
      });
    });

    test.each(Object.keys(broken[clause.id]))(`${clause.id} fails one that %s`, async (mistake) => {
      const outcome = await runClause(spec, clause, { factory: broken[clause.id][mistake] });
      expect(outcome.status).toBe('failed');
      // That would be a bug in the broken scheduler, and not the mistake that it is meant to show.
      if (clause.id !== 'SCHED-13') expect(outcome.problem).not.toMatch(/throws|should succeed/);
    });
  }
});

test('a counterexample reads in plain words', async () => {
  const factory = brokenSchedulers['SCHED-3']['fills the total of slots, not the free ones'];
  const { problem } = await runClause(schedulerSpec, schedulerSpec.clauses[2], { factory });
  expect(problem).toMatch(
    /^At [\d.]+ s, on the heartbeat of node\d, the scheduler launches \w+ that take 1 slot, with only 0 free\.$/,
  );
});

test("a profile's clauses come on top of the base suite's", () => {
  const prefixes = (profile) => {
    const names = [];
    schedulerSuite({ test: (name) => names.push(name), factory: fair, profile });
    return [...new Set(names.map((name) => name.split('-')[0]))].filter((one) => one !== 'CLUSTER');
  };
  expect(prefixes(undefined)).toEqual(['SCHED']);
  expect(prefixes('fair')).toEqual(['SCHED', 'FAIR']);
  expect(() => prefixes('fare')).toThrow('Use fifo, fair, capacity');
});
