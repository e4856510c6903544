import { describe, expect, test } from 'vitest';
import { crashUnderFailingJob, crashUnderGoodJob } from './crash-points.js';
import {
  counted,
  countersOf,
  never,
  onCluster,
  short,
  simulate,
  SimulatedCluster,
} from './support.js';

const names = async (cluster, folder) =>
  (await cluster.hdfs.list(folder)).map(({ path }) => path.split('/').at(-1));

describe('a restart of the JobTracker', () => {
  test(
    'resumes a job under its id, with new attempt ids and the priority that it was given (MR-25)',
    onCluster({}, async (cluster) => {
      const startMs = cluster.now();
      const running = cluster.runJob(
        cluster.wordCount(() => cluster.pause(1000)),
        { maps: 9 },
      );
      const { job } = await cluster.next('job.submitted');
      await cluster.owner.jobs.setPriority(job, 'HIGH');
      for (let restarts = 0; restarts < 2; restarts++) {
        await cluster.next('attempt.ended');
        await cluster.bounceJobTracker();
      }
      const status = await running;
      expect(status).toMatchObject({ job, priority: 'HIGH', failures: [] });
      expect(countersOf(status).MAP_INPUT_RECORDS).toBe(9n);
      const attempts = cluster.events('attempt.assigned').map(({ attempt }) => short(attempt));
      expect(attempts.filter((name) => name.startsWith('m_000000'))).toEqual([
        'm_000000_0',
        'm_000000_1000',
        'm_000000_2000',
      ]);
      expect(await cluster.tree()).toEqual(counted(9));
      expect(cluster.now() - startMs).toBeLessThan(15_000);
    }),
  );

  test(
    'within a minute reuses no job id, and still answers for finished jobs (MR-26)',
    onCluster({}, async (cluster) => {
      const first = await cluster.runJob(cluster.wordCount());
      await cluster.pause(100);
      const attempts = await cluster.owner.jobs.attempts(first.job);
      await cluster.hdfs.delete('/out', { recursive: true });
      await cluster.bounceJobTracker();
      expect({ ...(await cluster.owner.jobs.status(first.job)), earlier: [] }).toEqual(first);
      expect(await cluster.owner.jobs.attempts(first.job)).toEqual(attempts);
      expect(attempts).toHaveLength(4);
      expect(await cluster.exists('/out')).toBe(false);
      expect((await cluster.runJob(cluster.wordCount())).job > first.job).toBe(true);
    }),
  );

  test(
    'after a clean stop resumes too',
    onCluster({}, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount(() => cluster.pause(1000)));
      await cluster.next('attempt.started');
      await cluster.jobTracker.stop();
      await cluster.startJobTracker();
      await running;
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );

  test.each([false, true])(
    'keeps the attempts of a job that has just ended (killJobs: %s)',
    (killJobs) =>
      simulate({}, async (cluster) => {
        const { job } = await cluster.runJob(cluster.wordCount());
        await cluster.jobTracker.stop({ killJobs });
        await cluster.startJobTracker();
        expect(await cluster.owner.jobs.attempts(job)).toHaveLength(4);
      }),
  );

  test.each(['mapred.jobtracker.restart.recover', 'mapreduce.job.restart.recover'])(
    'fails the job and removes its output if %s is false',
    (key) =>
      simulate({ conf: { [key]: 'false' } }, async (cluster) => {
        const running = cluster.runJob(cluster.wordCount(never));
        await cluster.next('attempt.started');
        await cluster.bounceJobTracker();
        await expect(running).rejects.toThrow(`restarted, and ${key} is false`);
        expect(await cluster.exists('/out')).toBe(false);
      }),
  );

  test(
    'does not undo a kill (MR-25)',
    onCluster({}, async (cluster) => {
      const ending = cluster.runJob(cluster.wordCount(never)).catch((error) => error);
      const { job } = await cluster.next('job.submitted');
      await cluster.next('attempt.started');
      await cluster.owner.jobs.kill(job);
      await cluster.bounceJobTracker();
      expect((await ending).code).toBe('JOB_KILLED');
      expect((await cluster.owner.jobs.status(job)).state).toBe('KILLED');
    }),
  );

  test('in a submission or a commit changes nothing (MR-25)', () => crashUnderGoodJob(9));
  test("in another user's failing job leaves nothing of it", () => crashUnderFailingJob(17));
});

describe('HDFS', () => {
  test('may start after the trackers', async () => {
    const cluster = new SimulatedCluster();
    await cluster.run(async () => {
      const trackers = await Promise.all(
        cluster.nodes.map((node) => cluster.startTaskTracker(node)),
      );
      await cluster.pause(2000);
      await cluster.startJobTracker();
      await Promise.all(trackers.map(({ ready }) => ready));
      await expect(cluster.owner.jobs.list()).rejects.toThrow(
        /not ready.*NameNode does not answer/,
      );
      await cluster.startAll();
      await cluster.runJob(cluster.wordCount());
      expect(await cluster.tree()).toEqual(counted(3));
    });
  });

  test(
    'may be in safe mode when the JobTracker comes back to a job',
    onCluster({}, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount(() => cluster.pause(1000)));
      await cluster.next('attempt.started');
      await cluster.hdfs.admin.safeMode('enter');
      await cluster.bounceJobTracker();
      await cluster.pause(25_000);
      expect(cluster.events('jobtracker.trouble')[0].reason).toMatch(/safe mode/i);
      await cluster.hdfs.admin.safeMode('leave');
      await running;
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );

  test.each(['job.submitted', 'attempt.started', 'shuffle.copied', 'attempt.commit-granted'])(
    'may lose its NameNode for a while at the first %s (MR-20)',
    (type) =>
      simulate({}, async (cluster) => {
        const running = cluster.runJob(cluster.wordCount(), {
          conf: { 'mapred.map.max.attempts': '1', 'mapred.reduce.max.attempts': '1' },
        });
        await cluster.next(type);
        cluster.host('master').crash();
        await cluster.pause(8000);
        await cluster.startNameNode();
        await running;
        expect(await cluster.tree()).toEqual(counted(3));
      }),
  );
});

test(
  'the history keeps only the last jobs',
  onCluster({ conf: { 'mapreduce.jobtracker.retiredjobs.cache.size': '2' } }, async (cluster) => {
    const ids = [];
    for (const output of ['/a', '/b', '/c'])
      ids.push((await cluster.runJob(cluster.wordCount(), { maps: 1, output })).job);
    await cluster.pause(500);
    expect(await names(cluster, '/mapred/history')).toEqual(
      ids.slice(1).flatMap((id) => [`${id}.attempts`, `${id}.outcome`]),
    );
    await expect(cluster.owner.jobs.status(ids[0])).rejects.toMatchObject({ code: 'NOT_FOUND' });
  }),
);
