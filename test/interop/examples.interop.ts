import { describe, expect, test } from 'vitest';
import { runByCommand, runOnHdfs } from './howdah.js';
import { edges, prose, records } from './inputs.js';
import { hadoopOutcomes } from './reference.js';

// Hadoop reads each file whole. Howdah must give the same answer wherever its splits fall.
const cases = [
  { job: 'wordcount', files: prose(), reducers: 1 },
  { job: 'wordcount', files: prose(), reducers: 3, splitBytes: 4099 },
  { job: 'sort', files: records(), reducers: 1 },
  { job: 'sort', files: records(), reducers: 4, splitBytes: 4099 },
  { job: 'sort', files: edges(), reducers: 7, splitBytes: 1 },
];
const expected = hadoopOutcomes(cases);

describe.each([
  { transport: 'tcp', storage: 'disk' },
  { transport: 'tcp', storage: 'memory' },
  { transport: 'inproc', storage: 'disk' },
  { transport: 'inproc', storage: 'memory' },
])('with $transport and $storage', (adapters) => {
  describe.each([
    ['the command on local paths', runByCommand],
    ['the API on HDFS', runOnHdfs],
  ])('%s', (_way, run) => {
    test.each(cases)('matches Hadoop in $job with $reducers reducers', async (testCase) => {
      const { files, splitBytes } = testCase;
      const conf = splitBytes ? { 'mapred.max.split.size': String(splitBytes) } : {};
      const { maps, ...actual } = await run({ ...testCase, conf }, adapters);
      expect(actual).toEqual(expected.get(testCase));
      if (splitBytes) expect(maps).toBeGreaterThan(2 * Object.keys(files).length);
    });
  });
});
