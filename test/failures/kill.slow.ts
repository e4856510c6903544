import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openCluster } from '@howdah/supervisor';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually, put, useCluster } from '../support/cluster.js';
import { isAlive } from '../support/command.js';
import { readOutput, startJob, TEXT } from './support.js';

const cluster = useCluster('--nodes', '3');
let client;
let undisturbed;

beforeAll(async () => {
  client = await openCluster(cluster.directory);
  await put(client.hdfs, `${client.hdfs.home}/in`, TEXT);
  expect(await startJob(cluster, 'undisturbed').ended).toMatchObject({ code: 0 });
  undisturbed = await readOutput(client.hdfs, 'undisturbed');
  expect(undisturbed['part-r-00000'] + undisturbed['part-r-00001']).toContain('w0\t86\n');
});
afterAll(() => client?.close());

async function expectUsualOutput(run, output) {
  run.release();
  const { code, stdout, stderr } = await run.ended;
  expect(code, stderr).toBe(0);
  expect(stdout).toContain('MAP_INPUT_RECORDS=600\n');
  expect(await readOutput(client.hdfs, output)).toEqual(undisturbed);
}

test.each(['m_000003', 'r_000001'])('kill -9 of the task %s changes nothing', async (task) => {
  const run = startJob(cluster, task, task);
  const { job, attempt, pid } = await run.held();
  process.kill(pid, 'SIGKILL');
  await expectUsualOutput(run, task);
  expect((await client.jobs.status(job)).failures).toMatchObject([
    { attempt, diagnostics: expect.stringContaining('SIGKILL') },
  ]);
});

test('kill -9 of the JobTracker changes nothing, once it is started again', async () => {
  const run = startJob(cluster, 'jobtracker', 'r_000001');
  const { job, attempt, pid } = await run.held();
  await cluster.kill('jobtracker');
  await cluster.start();
  expect(await run.held(attempt)).toMatchObject({ job, attempt: attempt.replace(/0$/, '1000') });
  await eventually(() => !isAlive(pid));
  await expectUsualOutput(run, 'jobtracker');
});

test('kill -9 of a TaskTracker with its DataNode changes nothing', async () => {
  const run = startJob(
    cluster,
    'node',
    'm_000005',
    '-D',
    'mapred.reduce.slowstart.completed.maps=1',
  );
  const { job, attempt, pid } = await run.held();
  const attempts = await eventually(async () => {
    const all = await client.jobs.attempts(job);
    return all.filter(({ state }) => state === 'SUCCEEDED').length === 5 && all;
  });
  const { host } = attempts.find(({ state }) => state === 'SUCCEEDED');
  await cluster.kill(undefined, host);
  if (attempts.find((one) => one.attempt === attempt).host === host)
    await eventually(() => !isAlive(pid));
  await expectUsualOutput(run, 'node');
  expect((await cluster.events('jobtracker')).map(({ type }) => type)).toContain('map.output-lost');
});

test('a task process that meets an outage of HDFS uses up no attempt', async () => {
  const job = join(cluster.cwd, 'outage.mjs');
  const outage = `Object.assign(new Error('No replica.'), { name: 'HowdahError', code: 'BLOCK_UNAVAILABLE' })`;
  writeFileSync(
    job,
    `export default { map: (_, __, { attempt }) => attempt.endsWith('_0') ? Promise.reject(${outage}) : [] };`,
  );
  const status = await client.runJob({
    job,
    input: 'in',
    output: 'outage',
    conf: { 'mapred.map.max.attempts': '1' },
  });
  expect(status.failures).toMatchObject([{ diagnostics: 'No replica.' }]);
});
