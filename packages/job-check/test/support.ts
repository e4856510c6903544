import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { bundleJob } from '@howdah/loader';
import { workspace } from '../../../test/support/command.js';
import { runChecks } from '../src/run-checks.js';
import { READINGS, source } from './jobs.js';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
const IDS = [
  'runs',
  'retries',
  'comparators',
  'partitioner',
  'splits',
  'value-order',
  'combiner',
  'grouping',
  'reducers',
];

/** Checks a job in this process, which the command would give one of its own. */
export async function check(job, { files = {}, cached, ...order } = {}) {
  const isFile = job.startsWith('/');
  const code = /export default/.test(job) ? job : source(job);
  const { cwd } = workspace({ in: READINGS, 'job.ts': code, ...files });
  const bundle = await bundleJob(isFile ? job : join(cwd, 'job.ts'));
  const defaults = { input: ['in'], conf: {}, maxRecords: 10_000, seed: 1 };
  const ids = order.expect ? IDS.toSpliced(1, 0, 'expected') : [...IDS];
  const found = {};
  try {
    const whole = { ...defaults, ...order, files: cached, bundle, directory: cwd, folder: cwd };
    for await (const { outcome, coverage } of runChecks(whole, () => undefined)) {
      if (coverage?.isWhole === false) ids.push('whole-input');
      Object.assign(found, outcome ? { [ids.shift()]: outcome } : { coverage });
    }
  } finally {
    process.chdir(root);
  }
  expect(ids).toEqual([]);
  const complaints = Object.keys(found).filter((id) => found[id].cause);
  return { ...found, complaints };
}
