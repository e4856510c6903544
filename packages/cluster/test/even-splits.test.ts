import { BundledJob, wireCluster } from '@howdah/cluster';
import { localFileSystem } from '@howdah/fs-local';
import { fifo } from '@howdah/scheduler-fifo';
import { memory } from '@howdah/storage-memory';
import { systemClock, systemRandom } from '@howdah/system';
import { inproc } from '@howdah/transport-inproc';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';

const COUNT =
  'map: (_offset, line) => [[line, 1]], reduce: (key, ones) => [[key, [...ones].length]]';
const NAMED = `map: (_offset, line) => [require('howdah').named('seen', line, 1)], reducers: 1`;

/** The sizes of a job's splits, with blocks of 640 bytes and two map slots. Each line has 10 bytes. */
async function splitSizes(fileSizes, { parts = COUNT, ...request } = {}) {
  const files = fileSizes.map((size, i) => [`in/${i}`, 'some text\n'.repeat(size / 10)]);
  const { cwd } = workspace(Object.fromEntries(files));
  const sizes = [];
  const cluster = await wireCluster({
    ...{
      transport: inproc(),
      storage: memory,
      scheduler: fifo,
      clock: systemClock,
      random: systemRandom,
    },
    fileSystems: [localFileSystem({ blockSizeBytes: 640 })],
    workingDirectories: [{ scheme: 'file', path: cwd }],
    taskTrackers: 2,
    slots: { map: 1, reduce: 1 },
    evensSplits: true,
    onEvent: ({ type, input }) =>
      type === 'attempt.assigned' && input && sizes.push(input.sizeBytes),
  });
  onTestFinished(() => cluster.stop());
  const job = new BundledJob('job', { code: `return { ${parts} };` });
  const { counters } = await cluster.runJob({ job, input: 'in', output: 'out', ...request });
  const lines = counters.find(({ name }) => name === 'MAP_INPUT_RECORDS').value;
  expect(10 * Number(lines)).toBe(fileSizes.reduce((a, b) => a + b));
  return sizes;
}

test.each([
  [[800], [400, 400]],
  [[1070], [535, 535]],
  [[1500], [375, 375, 375, 375]],
  [
    [1000, 400],
    [400, 334, 334, 332],
  ],
  [[700], [700]],
  [
    [200, 10],
    [200, 10],
  ],
])('files of %j bytes are cut into %j', async (fileSizes, expected) => {
  expect(await splitSizes(fileSizes)).toEqual(expected);
});

test.each([
  ['has no reducers', { reducers: 0 }],
  ['has named outputs', { parts: NAMED }],
  ['sets a split size', { conf: { 'mapreduce.input.fileinputformat.split.maxsize': '640' } }],
  ['sets a number of maps', { conf: { 'mapred.map.tasks': '1' } }],
])("a job that %s keeps Hadoop's splits", async (_what, request) => {
  expect(await splitSizes([800], request)).toEqual([640, 160]);
});
