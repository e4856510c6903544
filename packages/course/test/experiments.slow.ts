import { expect, test } from 'vitest';
import { localityReport } from '../src/experiment/locality.js';
import { stragglerReport } from '../src/experiment/stragglers.js';
import { probabilityOfLocal, checkFormula } from '../../simulator/src/experiments/formula.js';
import { POLICIES, runUnder } from '../../simulator/src/experiments/locality.js';
import { CLUSTER } from '../../simulator/src/experiments/setup.js';
import { stragglerExperiment } from '../../simulator/src/experiments/stragglers.js';
import { workspace } from '../../../test/support/command.js';

test("the command does not write its plot over somebody's drawing", async () => {
  const { howdah, read } = workspace({ 'mine.svg': '<svg/>' });
  const { code, stderr } = await howdah('experiment', 'stragglers', '--out', 'mine.svg');
  expect([code, stderr]).toEqual([1, expect.stringContaining('Give --out a new name')]);
  expect(read('mine.svg')).toBe('<svg/>');
});

test('the formula gives the known probabilities', () => {
  expect([1, 3, 10, 100].map((left) => probabilityOfLocal(left).toFixed(3))).toEqual([
    '0.030',
    '0.087',
    '0.263',
    '0.952',
  ]);
});

test.each([true, false])('maps that are always local: %s, disagree with the formula', (isLocal) => {
  const job = Array.from({ length: 15 }, (_, i) => ({ host: `node${i}`, isLocal }));
  expect(checkFormula(Array(8).fill(job)).agrees).toBe(false);
});

test('with no delay locality is what the formula predicts, and with delay it is over 90%', async () => {
  const arrivals = Array.from({ length: 8 }, (_, i) => ({
    atMs: 700 * i,
    mapsMs: Array(15).fill(2000),
  }));
  const immediate = await runUnder(POLICIES[1], arrivals, 1);
  const delayed = await runUnder(POLICIES[2], arrivals.slice(0, 2), 1);
  expect(immediate.formula.agrees).toBe(true);
  expect(immediate.formula.rows.reduce((sum, { maps }) => sum + maps, 0)).toBeGreaterThan(60);
  expect(immediate.sizes[0].nodeLocal).toBeLessThan(0.5);
  expect(delayed.sizes[0].nodeLocal).toBeGreaterThan(0.9);

  const { text, svg, problem } = await localityReport({
    seed: 1,
    cluster: CLUSTER,
    policies: [immediate, delayed],
  });
  expect(text).toMatch(/Fair agrees with the formula/);
  expect(svg).toContain(`>${(100 * immediate.sizes[0].nodeLocal).toFixed(0)}</text>`);
  expect(problem).toBeUndefined();
});

test('with speculation a job does not wait for its slow nodes, at the cost of one extra attempt for each', async () => {
  const result = await stragglerExperiment(1, [4]);
  const [{ without, speculating }] = result.rows;
  expect(without).toMatchObject({ extraAttempts: 0, doneSeconds: { length: 100 } });
  expect(without.jobSeconds).toBeGreaterThan(4 * 54);
  expect(speculating).toMatchObject({ extraAttempts: 5, doneSeconds: { length: 100 } });
  expect(speculating.jobSeconds).toBeLessThan(150);
  expect((await stragglerReport(result)).svg).toContain(`>${without.jobSeconds.toFixed(0)}</text>`);
});
