import { runClause } from '@howdah/conformance';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectThat } from '../src/expect.js';
import { underClause } from '../src/problems.js';
import { sequencesOf } from '../src/sequences.js';

/** Runs a clause of its own on a subject that is the factory's result. */
function run(clause, factory = () => ({})) {
  const spec = { open: async (make, trial) => trial.watch('thing', make(), { part: 'part' }) };
  return runClause(spec, { id: 'X-1', ...clause }, { factory, deadlineMs: clause.deadlineMs });
}

test('a long failing sequence shrinks to the steps that matter, each as small as it can be', async () => {
  const outcome = await run({
    given: fc.record({ steps: sequencesOf(fc.nat(99), 400) }),
    async check(_, { steps }) {
      const high = steps.findIndex((step) => step >= 90);
      expectThat(high < 0 || !steps.slice(high).some((step) => step < 3), 'A low one follows.');
    },
  });
  expect(outcome.counterexample).toEqual({ steps: [90, 0] });
});

test('a failure names the innermost clause that it breaks, unless that is its own', async () => {
  const failing = (outer, inner) => ({
    check: () => underClause(outer, () => underClause(inner, () => expectThat(false, 'No.'))),
  });
  expect(await run(failing('X-2', 'X-3'))).toMatchObject({ problem: 'No.', breaks: 'X-3' });
  expect(await run(failing('X-2', 'X-1'))).toMatchObject({ breaks: undefined });
});

test('a failure names the call that throws, or that hangs', async () => {
  const factory = () =>
    Object.freeze({
      read: () => Promise.reject(new RangeError('Too far.')),
      part: async () => ({ write: () => new Promise(() => undefined) }),
    });
  expect(await run({ check: (thing) => thing.read('a', 3) }, factory)).toMatchObject({
    problem: "`thing.read('a', 3)` should succeed, but fails with RangeError: Too far.",
  });
  const check = async (thing) => (await thing.part()).write(new Uint8Array(9));
  expect(await run({ check, deadlineMs: 1 }, factory)).toMatchObject({
    problem: 'It hangs: `part.write(9 bytes)` had not settled after 0.001 s.',
  });
});
