import { runClause, storageSpec, storageSuite, transportSpec } from '@howdah/conformance';
import { memory } from '@howdah/storage-memory';
import { inproc } from '@howdah/transport-inproc';
import { expect, test, vi } from 'vitest';
import { describeInput } from '../src/describe-input.js';
import { brokenStorages } from './broken/storages.js';
import { wrap } from './support/wrap.js';

const clauseOf = (spec, id) => spec.clauses.find((clause) => clause.id === id);
const runStorage = (id, options) => runClause(storageSpec, clauseOf(storageSpec, id), options);
const firstBroken = (id) => Object.values(brokenStorages[id])[0];

/** Runs the test that the suite declares for one clause, and resolves to its note if it skips. */
async function runDeclared(id, options) {
  const bodies = new Map();
  storageSuite({ test: (name, _, body) => bodies.set(name.split(' ')[0], body), ...options });
  let note;
  await bodies.get(id)({ skip: (given) => (note = given) });
  return note;
}

test('a failure shows the clause, the problem, the shrunk input, the seed and the reason', async () => {
  await expect(
    runDeclared('STORE-6', { factory: firstBroken('STORE-6'), seed: 7 }),
  ).rejects.toThrow(
    [
      "STORE-6 failed. size('a') should be 1, but is 0.",
      'Input: first bytes: 1; second bytes: 0',
      'Seed: 7',
      `Why it matters: ${clauseOf(storageSpec, 'STORE-6').reason}`,
      `Spec: ${new URL('../docs/spec/storage.md#store-6', import.meta.url)}`,
    ].join('\n'),
  );
});

test('a missing capability shows as a skip', async () => {
  const factory = () => wrap(memory(), { crash: undefined });
  expect(await runDeclared('STORE-31', { factory })).toBe('It needs a `crash` method.');
});

test('an unmet SHOULD shows as a skip, or fails a strict suite', async () => {
  const factory = firstBroken('STORE-24');
  expect(await runDeclared('STORE-24', { factory })).toMatch(/^Not met\. The free bytes should/);
  await expect(runDeclared('STORE-24', { factory, strict: true })).rejects.toThrow(
    'STORE-24 failed.',
  );
});

test('a factory that throws fails the clause', async () => {
  const factory = () => Promise.reject(new RangeError('No disk.'));
  expect(await runStorage('STORE-1', { factory })).toMatchObject({
    status: 'failed',
    problem: '`module.default()` should succeed, but fails with RangeError: No disk.',
  });
});

test('an adapter that hangs fails at the deadline, is closed, and is not tried again', async () => {
  const close = vi.fn(() => new Promise(() => undefined));
  const factory = vi.fn(() =>
    wrap(memory(), { create: () => new Promise(() => undefined), close }),
  );
  expect(await runStorage('STORE-6', { factory, deadlineMs: 1 })).toMatchObject({
    status: 'failed',
    problem: "It hangs: `storage.create('a')` had not settled after 0.001 s.",
  });
  expect(factory).toHaveBeenCalledOnce();
  expect(close).toHaveBeenCalledOnce();
});

test('each trial gets a fresh subject, and closes it', async () => {
  const made = [];
  const factory = () => (made.push(memory()), made.at(-1));
  await runStorage('STORE-6', { factory, runs: 4 });
  expect(made).toHaveLength(clauseOf(storageSpec, 'STORE-6').examples.length + 4);
  for (const storage of made)
    await expect(storage.list()).rejects.toMatchObject({ code: 'CLOSED' });
});

test('the seed alone chooses the inputs', async () => {
  const inputsOf = async (seed) => {
    const inputs = [];
    const clause = {
      ...clauseOf(transportSpec, 'NET-10'),
      check: (_, one) => void inputs.push(one),
    };
    await runClause(transportSpec, clause, { factory: inproc, seed });
    return inputs;
  };
  expect(await inputsOf(5)).toEqual(await inputsOf(5));
  expect(await inputsOf(5)).not.toEqual(await inputsOf(6));
});

test.each([
  [{ frameSizes: [], closer: 'server' }, 'frame sizes: none; closer: "server"'],
  [{ offset: undefined, sizeBytes: 0 }, 'size bytes: 0'],
  [
    { steps: [{ rename: 'a', to: 'b' }, { delete: 'a' }] },
    'steps: (rename: "a"; to: "b"), (delete: "a")',
  ],
])('the input %j is described in words', (input, words) => {
  expect(describeInput(input)).toBe(words);
});
