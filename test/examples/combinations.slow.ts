import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { workspace } from '../support/command.js';

const example = (name) =>
  fileURLToPath(new URL(`../../examples/${name}/index.ts`, import.meta.url));
const outsiders = [
  example('websocket-transport'),
  example('sqlite-storage'),
  example('shortest-job-first'),
];
const ours = ['tcp', 'inproc'].flatMap((transport) =>
  ['disk', 'memory'].flatMap((storage) =>
    ['fifo', 'fair', 'capacity'].map((scheduler) => [transport, storage, scheduler]),
  ),
);
const flagsFor = ([transport, storage, scheduler]) => [
  '--transport',
  transport,
  '--storage',
  storage,
  '--scheduler',
  scheduler,
];

// Word n comes n times. The job is a chain, so its data also passes through HDFS.
const words = Array.from({ length: 300 }, (_, i) => `w${300 - i}`);
const input = words.map((word) => `${`${word} `.repeat(Number(word.slice(1)))}\n`).join('');
const expected = words.map((word) => `${word.slice(1)}\t${word}\n`).join('');
const job = [
  'run',
  'grep',
  '-D',
  'mapred.mapper.regex=w\\d+',
  '-D',
  'mapred.max.split.size=50k',
  '-D',
  'dfs.block.size=1k',
  '--reducers',
  '3',
];

test.each([...ours, outsiders])('%s, %s and %s give the same output', async (...adapters) => {
  const { howdah, read } = workspace({ 'in.txt': input });
  expect(await howdah(...job, 'in.txt', 'out', ...flagsFor(adapters))).toMatchObject({ code: 0 });
  expect(read('out/part-r-00000')).toBe(expected);
});

test('daemons run on third-party adapters, and keep their files through a restart', async () => {
  const { howdah } = workspace({ 'in.txt': input });
  const onCluster = (...args) => howdah('--cluster', 'cluster', ...args);
  onTestFinished(() => onCluster('cluster', 'stop'));
  expect(await onCluster('cluster', 'start', '--nodes', '2', ...flagsFor(outsiders))).toMatchObject(
    { code: 0 },
  );
  expect(await onCluster(...job, 'file:in.txt', 'out')).toMatchObject({ code: 0 });
  await onCluster('cluster', 'stop');
  await onCluster('cluster', 'start');
  expect((await onCluster('fs', '-cat', 'out/part-r-00000')).stdout).toBe(expected);
});
