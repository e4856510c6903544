import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runClause, transportSpec } from '@howdah/conformance';
import { expect, onTestFinished, test } from 'vitest';
import { listedAsHarmless } from '../scripts/mutation/harmless.js';
import { instrument, ROOT, writeMutant } from '../scripts/mutation/instrument.js';
import { subjects } from '../scripts/mutation/subjects.js';

test.each(subjects)("each entry of $name's harmless code still fits a mutant", async (subject) => {
  const { mutants } = await instrument(subject);
  expect(listedAsHarmless(subject, mutants).size).toBeLessThan(mutants.length);
});

test('a build has only the mutant that is asked for', async () => {
  const { mutants, bundles } = await instrument(subjects.find(({ name }) => name === 'inproc'));
  // Inside the project, so that the build finds the packages that it imports.
  mkdirSync(join(ROOT, '.mutation'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.mutation/test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  async function failedWith(id) {
    const { default: factory } = await import(writeMutant(bundles, id, join(folder, id)));
    const failed = [];
    for (const clause of transportSpec.clauses.slice(0, 7)) {
      const { status } = await runClause(transportSpec, clause, { factory, runs: 1 });
      if (status === 'failed') failed.push(clause.text);
    }
    return failed;
  }
  const { id } = mutants.find(({ code }) => code === "'ADDRESS_IN_USE'");
  expect(await failedWith('none')).toEqual([]);
  expect(await failedWith(id)).toContainEqual(expect.stringContaining('ADDRESS_IN_USE'));
});
