import { describe, expect, test } from 'vitest';
import {
  counted,
  countersOf,
  isFirst,
  never,
  onCluster,
  short,
  simulate,
  SimulatedCluster,
} from './support.js';

const MIB = 1024 * 1024;
const denied = { code: 'PERMISSION_DENIED' };

describe('queues', () => {
  const conf = {
    'mapred.queue.names': 'default, labs, closed',
    'mapred.queue.labs.acl-submit-job': 'ann, dan students',
    'mapred.queue.labs.acl-administer-jobs': ' staff',
    'mapred.queue.closed.state': 'stopped',
    'hadoop.user.group.static.mapping.overrides': 'bob=students;tutor=staff',
  };
  const inQueue = (name) => ({ 'mapred.job.queue.name': name });

  test.each([
    ['ann', 'labs', undefined],
    ['bob', 'labs', undefined],
    ['eve', 'default', undefined],
    ['eve', 'labs', 'eve may not submit to the queue labs'],
    ['ann', 'lab', 'no queue "lab". Set mapred.job.queue.name to one of: default, labs, closed'],
    ['ann', 'closed', 'The queue closed is stopped'],
  ])('accept or refuse a job of %s in %s', (user, queue, refusal) =>
    simulate({ conf }, async (cluster) => {
      const client = await cluster.addUser(user);
      const running = cluster.runJob(cluster.wordCount(), {
        client,
        output: 'out',
        conf: inQueue(queue),
      });
      if (refusal) {
        await expect(running).rejects.toThrow(refusal);
        expect(await cluster.tree(`/user/${user}`)).toEqual({ '.staging/': '' });
      } else {
        expect(await running).toMatchObject({ user, queue });
        expect(await cluster.tree(`/user/${user}/out`)).toEqual(counted(3));
      }
    }),
  );

  test("let only a job's user and its queue's administrators control or inspect it (MR-28)", () => {
    const launcher = (own) => ({ ...own, taskLog: async (attempt) => `said ${short(attempt)}` });
    return simulate({ conf, launcher }, async (cluster) => {
      const client = await cluster.addUser('ann');
      const hangs = cluster.wordCount((context) =>
        isFirst(context) ? Promise.reject(new Error('secret')) : never(),
      );
      const ending = cluster
        .runJob(hangs, { maps: 1, client, output: 'out', conf: inQueue('labs') })
        .catch((error) => error);
      const { job } = await cluster.next('job.submitted');
      const { attempt } = await cluster.next('attempt.started', (event) => !isFirst(event));
      const [bob, tutor] = [cluster.user('bob').jobs, cluster.user('tutor').jobs];

      for (const deed of [
        () => bob.kill(job),
        () => bob.setPriority(job, 'LOW'),
        () => bob.killAttempt(attempt),
        () => bob.attempts(job),
        () => bob.logs(job).next(),
      ]) {
        await expect(deed()).rejects.toMatchObject(denied);
      }
      expect((await bob.status(job)).failures).toEqual([]);
      expect((await tutor.status(job)).failures[0].diagnostics).toContain('secret');
      expect((await bob.queues()).map(({ operations }) => operations.join())).toEqual([
        'submit-job',
        'submit-job',
        'submit-job',
      ]);
      expect((await tutor.queues())[1].operations).toEqual(['administer-jobs']);

      expect((await tutor.kill(job)).state).toBe('KILLED');
      expect((await ending).message).toMatch('tutor stopped it');
      expect((await client.jobs.logs(attempt).next()).value).toMatchObject({
        attempt,
        text: 'said m_000000_1',
      });
    });
  });

  test('that a key names must exist', async () => {
    const cluster = new SimulatedCluster({ conf: { 'mapred.queue.lab.acl-submit-job': 'ann' } });
    await expect(cluster.run(cluster.startJobTracker())).rejects.toThrow(
      '"lab" is not in mapred.queue.names',
    );
  });
});

test(
  "a job's files, once submitted, can be read by its tasks, changed by no user and found by none",
  onCluster({}, async (cluster) => {
    const ann = await cluster.addUser('ann');
    await cluster.hdfs.mkdirs('/user/ann/.staging');
    await cluster.hdfs.setOwner('/user/ann/.staging', { owner: 'ann' });
    const first = await cluster.runJob(cluster.wordCount(), { output: '/first' });
    const job = first.job.replace(/1$/, '2');
    await cluster.put(
      `/user/ann/.staging/${job}/cache/deep/side.txt`,
      Buffer.from('side'),
      {},
      ann.hdfs,
    );

    const running = cluster.runJob(
      cluster.wordCount(() => cluster.pause(2000)),
      { client: ann, output: 'out' },
    );
    await cluster.next('attempt.started');
    const { path } = (await cluster.hdfs.list(`/mapred/system/${job}`)).find(
      ({ type }) => type === 'directory',
    );
    expect(
      Buffer.from(await cluster.get(`${path}/cache/deep/side.txt`, {}, ann.hdfs)).toString(),
    ).toBe('side');
    for (const deed of [
      () => ann.hdfs.create(`${path}/job.json`, { overwrite: true }),
      () => ann.hdfs.create(`${path}/cache/deep/more.txt`),
      () => ann.hdfs.delete(`${path}/job.bundle`),
      () => ann.hdfs.setPermission(path, 0o777),
      () => ann.hdfs.list(`/mapred/system/${job}`),
      () => cluster.get(`/mapred/system/${job}/job-info`, {}, ann.hdfs),
      () => cluster.get(`/mapred/history/${first.job}.outcome`, {}, ann.hdfs),
    ]) {
      await expect(deed()).rejects.toMatchObject(denied);
    }
    expect(await ann.hdfs.list('/user/ann/.staging')).toEqual([]);
    await running;
  }),
);

test(
  'a job cannot write where its user cannot (MR-28)',
  onCluster({}, async (cluster) => {
    await expect(
      cluster.runJob(cluster.wordCount(), { client: await cluster.addUser('ann') }),
    ).rejects.toMatchObject(denied);
    expect(await cluster.hdfs.list('/mapred/system')).toHaveLength(1);
  }),
);

describe('memory', () => {
  const conf = {
    'mapred.cluster.map.memory.mb': '1024',
    'mapred.cluster.reduce.memory.mb': '1024',
  };

  test.each([
    ['its slots', { conf }, 'the largest TaskTracker offers 2048 MiB'],
    [
      'its machine',
      { tracker: () => ({ memoryMb: 2048 }) },
      'the largest TaskTracker offers 2048 MiB',
    ],
    [
      "the cluster's limit",
      { conf: { 'mapred.cluster.max.reduce.memory.mb': '4096' } },
      'mapred.cluster.max.reduce.memory.mb allows 4096 MiB',
    ],
  ])('beyond %s gets a job refused, and others go on (MR-16)', (_name, options, limit) =>
    simulate(options, async (cluster) => {
      const greedy = cluster.runJob(cluster.wordCount(), {
        conf: { 'mapred.job.reduce.memory.mb': '8192' },
      });
      await expect(greedy).rejects.toThrow(`each reduce needs 8192 MiB, but ${limit}`);
      expect((await cluster.runJob(cluster.wordCount())).state).toBe('SUCCEEDED');
    }),
  );

  const oneLarge = {
    conf,
    tracker: (node) => (node === 'node2' ? { slots: { map: 4, reduce: 1 } } : {}),
  };
  const large = { 'mapred.job.map.memory.mb': '2500' };

  test(
    'is turned into slots',
    onCluster(oneLarge, async (cluster) => {
      const status = await cluster.runJob(
        cluster.wordCount(() => cluster.pause(500)),
        { conf: large },
      );
      const steps = cluster.sim.events.filter(
        ({ type, attempt }) => /^attempt.(assigned|ended)/.test(type) && attempt.includes('_m_'),
      );
      expect(steps.map(({ host }) => host)).toEqual([
        'node2',
        undefined,
        'node2',
        undefined,
        'node2',
        undefined,
      ]);
      expect(countersOf(status).SLOTS_MILLIS_MAPS).toBeGreaterThan(3n * 3n * 500n);
    }),
  );

  test(
    'that only a lost tracker had fails the job, with the need and the limit (MR-16)',
    onCluster(oneLarge, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount(never), { conf: large });
      await cluster.next('attempt.started');
      cluster.host('node2-tt').kill();
      await expect(running).rejects.toThrow(
        'each map needs 2500 MiB, but the largest TaskTracker offers 2048 MiB',
      );
    }),
  );

  test('past its limit fails an attempt', () => {
    const used = new Map();
    return simulate(
      { launcher: (own) => ({ ...own, memoryUse: async () => used }) },
      async (cluster) => {
        const job = cluster.wordCount((context) => {
          used.set(context.attempt, (isFirst(context) ? 101 : 100) * MIB);
          return cluster.pause(2500);
        });
        const { failures } = await cluster.runJob(job, {
          maps: 1,
          conf: { 'mapred.job.map.memory.mb': '100' },
        });
        expect(failures.map(({ diagnostics }) => diagnostics)).toEqual([
          expect.stringMatching(/used 101 MiB.*limit of 100 MiB.*mapred.job.map.memory.mb/),
        ]);
      },
    );
  });
});

describe('job control', () => {
  test(
    'a raised priority takes a job past an earlier one',
    onCluster({ nodes: 1, racks: 1, slots: { map: 1, reduce: 1 } }, async (cluster) => {
      const start = (output) =>
        cluster.runJob(
          cluster.wordCount(() => cluster.pause(1000)),
          { output, reducers: 0 },
        );
      const early = start('/early');
      await cluster.next('job.submitted');
      const late = start('/late');
      await cluster.owner.jobs.setPriority((await cluster.next('job.submitted')).job, 'VERY_HIGH');
      expect((await late).finishedMs).toBeLessThan((await early).finishedMs);
    }),
  );

  test(
    'a killed attempt does not count, and a failed one counts (MR-15)',
    onCluster({}, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount(never), {
        maps: 1,
        conf: { 'mapred.map.max.attempts': '1' },
      });
      await cluster.owner.jobs.killAttempt((await cluster.next('attempt.started')).attempt);
      await cluster.owner.jobs.failAttempt((await cluster.next('attempt.started')).attempt);
      await expect(running).rejects.toThrow(/owner failed it.\n.*failed once, as .*_1 on/);
      expect(cluster.attemptStates()).toEqual({ m_000000_0: 'KILLED', m_000000_1: 'FAILED' });
    }),
  );
});

test.each([
  ['its cached files', { files: ['hdfs:/cached'] }, undefined],
  ['its output folder', {}, undefined],
  ['its input', {}, 'job.id-received'],
])('a job that looks for %s while the NameNode is away can be killed at once', (_, more, event) =>
  simulate({}, async (cluster) => {
    await cluster.put('/in', Buffer.from('a'));
    const killer = new AbortController();
    const request = { job: cluster.wordCount(), input: '/in', output: '/out', ...more };
    const ending = cluster.owner.runJob({ ...request, signal: killer.signal }).catch((e) => e);
    if (event) await cluster.next(event);
    cluster.host('master').kill();
    await cluster.pause(1000);
    const killedMs = cluster.now();
    killer.abort();
    expect(await ending).toMatchObject({ code: 'JOB_KILLED' });
    expect(cluster.now()).toBe(killedMs);
  }),
);

test.each([
  ['is not kept', undefined],
  ['is empty', ''],
  ['would not fit in a message, and has a pair of surrogates at every cut', `a${'😀'.repeat(5e6)}`],
])('a log that %s reaches the client as it is', (_, text) => {
  const launcher = (own) => ({ ...own, taskLog: async () => text });
  return simulate({ launcher }, async (cluster) => {
    const { job } = await cluster.runJob(cluster.wordCount(), { maps: 1 });
    const { value: log } = await cluster.owner.jobs.logs(job).next();
    expect([log.problem, log.text === text]).toEqual([undefined, true]);
  });
});
