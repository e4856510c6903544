import { expect, test } from 'vitest';
import { put, useCluster } from '../support/cluster.js';
import { startJob, TEXT } from './support.js';

const cluster = useCluster('--nodes', '2', '-D', 'mapred.queue.names=default,labs');

async function says(...args) {
  const { code, stdout, stderr } = await cluster.howdah(...args);
  expect(code, stderr).toBe(0);
  return stdout;
}

async function refuses(...args) {
  const { code, stdout, stderr } = await cluster.howdah(...args);
  expect([code, stdout]).toEqual([1, '']);
  return stderr;
}

test('howdah job and howdah queue show and control a running job', async () => {
  const { hdfs, user } = await cluster.open();
  await put(hdfs, `${hdfs.home}/in`, TEXT);
  const run = startJob(cluster, 'held', 'r_000000', '-D', 'mapred.job.queue.name=labs');
  const { job, attempt } = await run.held();

  expect(await says('job', '-set-priority', job, 'high')).toBe('Changed job priority.\n');
  const table = `JobId\tState\tStartTime\tUserName\tPriority\tSchedulingInfo\n${job}\t1\t\\d+\t${user}\tHIGH\tNA\n$`;
  expect(await says('job', '-list')).toMatch(new RegExp(`^1 jobs currently running\n${table}`));
  expect(await says('queue', '-info', 'labs', '-showJobs')).toMatch(
    new RegExp(`^Queue Name : labs\n[^]*${table}`),
  );
  expect(await says('job', '-list-attempt-ids', job, 'reduce', 'running')).toContain(
    `${attempt}\n`,
  );
  expect(await says('job', '-logs', attempt)).toBe(`hello from ${attempt}\n`);

  expect(await says('job', '-kill-task', attempt)).toBe(`Killed task ${attempt}\n`);
  const second = (await run.held(attempt)).attempt;
  expect(await says('job', '-fail-task', second)).toBe(`Killed task ${second} by failing it\n`);
  expect(await says('job', '-kill', job)).toBe(`Killed job ${job}\n`);
  expect(await run.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('was killed') });
  expect(await says('job', '-history', job)).toMatch(
    new RegExp(`Status: KILLED[^]*FAILED REDUCE task list[^]*${second}.*${user} failed it`),
  );
});

test('they show a job that has ended', async () => {
  const [job] = /job_\d+_\d+/.exec((await startJob(cluster, 'done').ended).stdout);
  expect(await says('job', '-status', job)).toMatch(
    /map\(\) completion: 1\.0\nreduce\(\) completion: 1\.0\n[^]*\t\tMAP_INPUT_RECORDS=600\n/,
  );
  expect(
    await says(
      'job',
      '-counter',
      job,
      'org.apache.hadoop.mapred.Task$Counter',
      'MAP_INPUT_RECORDS',
    ),
  ).toBe('600\n');
  expect(await says('job', '-list', 'all')).toContain(`${job}\t2\t`);
  expect(await says('job', '-events', job, '6', '10')).toMatch(
    /\(from 6\) are: 2\n(SUCCEEDED attempt_\S+_r_\S+ node\d\n){2}$/,
  );
  expect(await says('job', '-history', 'all', 'done')).toMatch(
    /Map\t6\t6\t0\t0\nReduce\t2\t2\t0\t0\n[^]*SUCCEEDED MAP task list/,
  );
  expect(
    (await says('job', '-logs', job)).match(/^==> (\S+) on node\d <==\nhello from \1$/gm),
  ).toHaveLength(8);
  expect(await refuses('job', '-kill', job)).toContain('has already succeeded');
  expect(await refuses('job', '-counter', job, 'mine', 'none')).toContain('no counter "none"');
});

test('they end quietly when their reader has left', async () => {
  const running = cluster.howdah('job', '-list', 'all');
  running.child.stdout.destroy();
  expect(await running).toMatchObject({ code: 0, stderr: '' });
});

test('they show the trackers and the queues', async () => {
  expect(await says('job', '-list-active-trackers')).toMatch(
    /^tracker_node1:\S+\ntracker_node2:\S+\n$/,
  );
  expect(await says('job', '-list-blacklisted-trackers')).toBe('');
  expect((await says('queue', '-list')).match(/(?<=Queue Name : ).*/g)).toEqual([
    'default',
    'labs',
  ]);
  expect(await says('queue', '-showacls')).toContain('\nlabs  submit-job,administer-jobs\n');
});

test.each([
  ['job -submit job.xml', 'Use: howdah run'],
  ['job -stauts x', 'Did you mean -status?'],
  ['job -status', 'howdah job -status <job>'],
  ['job -list everything', 'howdah job -list [all]'],
  ['job -status 7', '"7" is not a job id'],
  ['job -status job_200001010000_0001', 'There is no job'],
  ['queue -info lab', 'only: default, labs'],
])('howdah %s is refused', async (line, reason) => {
  expect(await refuses(...line.split(' '))).toContain(reason);
});
