import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newCluster } from '../../../test/support/cluster.js';
import { workspace } from '../../../test/support/command.js';
import { OUTSIDE_SCHEDULER } from './outside-scheduler.js';

const PER_JOB = 'mapred.jobtracker.taskScheduler.maxRunningTasksPerJob';
const FILES = { 'mine.mjs': OUTSIDE_SCHEDULER, 'in.txt': 'a b a\n', 'my-notes.txt': 'hello' };
const keys = (...pairs) => pairs.flatMap((pair) => ['-D', pair]);
const RUN = 'run wordcount in.txt out --transport inproc --trace trace'.split(' ');

test('`howdah run` gives an outside scheduler its keys and its file', async () => {
  const { howdah, read } = workspace(FILES);
  const given = keys(
    'mine.limit=2',
    `${PER_JOB}=3`,
    'mine.job.weight=4',
    'mine.notes.file=my-notes.txt',
  );
  expect(await howdah(...RUN, '--scheduler', './mine.mjs', ...given)).toMatchObject({ code: 0 });
  expect(read('out/part-r-00000')).toBe('a\t2\nb\t1\n');
  expect(read('trace')).toContain('[2,3,4,300]hello');
});

test.each([
  ['./mine.mjs', 'mine.limit=none', 'mine.limit must be a whole number of at least 1'],
  ['./mine.mjs', 'mine.limt=2', 'Did you mean mine.limit?'],
  ['./mine.mjs', 'mine.notes.file=nowhere', 'There is no notes file nowhere'],
  ['./mine.mjs', 'mapred.fairscheduler.preemption=true', 'read only with --scheduler fair'],
  ['fair', 'mapred.capacity-scheduler.queue.a.capacity=100', 'only with --scheduler capacity'],
])('`howdah run --scheduler %s` refuses %s', async (scheduler, pair, message) => {
  const { howdah, list } = workspace(FILES);
  const { code, stderr } = await howdah(...RUN, '--scheduler', scheduler, ...keys(pair));
  expect(stderr).toContain(message);
  expect(code).not.toBe(0);
  expect(list()).not.toContain('out');
});

test('`cluster start` checks and remembers its keys, and each JobTracker reads its file', async () => {
  const cluster = newCluster();
  const { cwd, directory, howdah } = cluster;
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  const start = (...pairs) =>
    cluster.start('--nodes', '1', '--scheduler', './mine.mjs', ...keys(...pairs));
  const run = (output, ...pairs) =>
    howdah('run', 'wordcount', 'file:in.txt', output, ...keys(...pairs));
  const lastReason = async () =>
    (await cluster.events('jobtracker')).findLast(({ type }) => type === 'attempt.assigned').reason;

  await expect(start('mine.limit=0')).rejects.toThrow('mine.limit must be a whole number');
  expect(existsSync(directory)).toBe(false);

  await start('mine.old.limit=2', `${PER_JOB}=3`);
  expect(await run('first', 'mine.job.weight=4', 'mine.limit=2')).toMatchObject({ code: 0 });
  expect(await lastReason()).toContain('[2,3,4,300]');
  expect((await run('no', 'mine.limit=5')).stderr).toContain('reads it when the JobTracker starts');
  expect((await run('no', 'mine.job.weight=x')).stderr).toContain('must be a whole number');

  await cluster.kill('jobtracker');
  writeFileSync(join(directory, 'notes.txt'), 'from the folder');
  await cluster.start();
  expect(await run('second')).toMatchObject({ code: 0 });
  expect(await lastReason()).toContain('[2,3,1,300]from the folder');
});

test('only the JobTracker calls a factory that declares no keys', async () => {
  const cluster = newCluster();
  const calls = join(cluster.cwd, 'calls');
  // Such a factory may open a file or a port, which a second call would take from the JobTracker.
  const source = `
    import { appendFileSync } from 'node:fs';
    export default function mine() {
      appendFileSync(${JSON.stringify(calls)}, String(process.pid) + ' ');
      return { assign: () => [] };
    }`;
  writeFileSync(join(cluster.cwd, 'mine.mjs'), source);
  await cluster.start('--nodes', '1', '--scheduler', './mine.mjs');
  const [{ pid }] = await cluster.daemons('jobtracker');
  expect(readFileSync(calls, 'utf8')).toBe(`${pid} `);
});
