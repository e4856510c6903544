import { runClause, schedulerSpec, schedulerSuite } from '@howdah/conformance';
import { fair } from '@howdah/scheduler-fair';
import { describe, expect, test } from 'vitest';
import { brokenSchedulers } from './broken/schedulers/general.js';
import { brokenModules } from './support/broken-modules.js';
import { outcomeOfCorrect, schedulerCases } from './support/schedulers.js';

describe.each(schedulerCases)('$prefix', ({ prefix, spec, correct, broken }) => {
  test('the clauses are numbered from 1, and each has a broken scheduler to catch', () => {
    const ids = spec.clauses.map(({ id }) => id);
    expect(ids).toEqual(ids.map((_, index) => `${prefix}-${index + 1}`));
    const caught = [...Object.keys(broken), ...brokenModules.map(({ id }) => id)];
    expect(ids.filter((id) => !caught.includes(id))).toEqual([]);
  });

  for (const clause of spec.clauses.filter(({ isCostly }) => !isCostly)) {
    test.each(Object.keys(correct))(`${clause.id} passes %s`, async (name) => {
      const outcome = await runClause(spec, clause, { factory: correct[name] });
      expect(outcome).toEqual(outcomeOfCorrect(clause, correct[name]));
    });

    test.each(Object.keys(broken[clause.id]))(`${clause.id} fails one that %s`, async (mistake) => {
      const outcome = await runClause(spec, clause, {
        factory: broken[clause.id][mistake],
        shrink: false,
      });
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

test('the check of determinism puts back the clocks, the timers and Math.random', async () => {
  const globals = () => [
    Date,
    Date.now,
    performance.now,
    process.hrtime,
    process.hrtime.bigint,
    process.pid,
    setTimeout,
    Math.random,
  ];
  const before = globals();
  const factory = brokenSchedulers['SCHED-13']['assumes that there is a job'];
  const outcome = await runClause(schedulerSpec, schedulerSpec.clauses[9], {
    factory,
    shrink: false,
  });
  expect(outcome).toMatchObject({ status: 'failed', breaks: 'SCHED-13' });
  expect(globals()).toEqual(before);
});

test.each([
  ['turns the queue round after a minute of Date.now', 'if the wall clock differs'],
  ['very rarely skips a heartbeat', 'if `Math.random` differs'],
  ['counts a call of shares as a turn', 'if `shares` is called'],
])('a scheduler that %s is told so', async (mistake, cause) => {
  const factory = brokenSchedulers['SCHED-10'][mistake];
  const outcome = await runClause(schedulerSpec, schedulerSpec.clauses[9], {
    factory,
    shrink: false,
  });
  expect(outcome.problem).toContain(cause);
});

test('a stall that needs no lost work is blamed on SCHED-6', async () => {
  const factory = brokenSchedulers['SCHED-6']['forgets the reduces'];
  const outcome = await runClause(schedulerSpec, schedulerSpec.clauses[6], {
    factory,
    shrink: false,
  });
  expect(outcome).toMatchObject({ status: 'failed', breaks: 'SCHED-6' });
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
