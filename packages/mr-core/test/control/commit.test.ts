import { wireCluster } from '@howdah/cluster';
import { fifo } from '@howdah/scheduler-fifo';
import { memory } from '@howdah/storage-memory';
import { describe, expect, test } from 'vitest';
import { never, onCluster, simulate, SimulatedCluster } from './support.js';

/** A map-only job in which each task writes the empty files that `namesOf(its number)` gives. */
function writing(namesOf) {
  const output = {
    async open({ name, create }) {
      for (const file of namesOf(Number(name.slice(-5)))) await (await create(file)).close();
      return { collect() {}, isFull: false, async drain() {}, async close() {} };
    },
  };
  return { map: () => [], output };
}

describe('the commit', () => {
  test(
    'merges the folders that tasks share',
    onCluster({}, async (cluster) => {
      await cluster.runJob(
        writing((n) => [`2024/${n}`, `_logs/skip/${n}`]),
        { maps: 2 },
      );
      expect(Object.keys(await cluster.tree())).toEqual([
        '2024/0',
        '2024/1',
        '_SUCCESS',
        '_logs/skip/0',
        '_logs/skip/1',
      ]);
    }),
  );

  test.each([
    ['one name', () => ['a/x'], /m_000001 wrote a\/x, and so did task_.*m_000000/],
    [
      'a file and a folder of one name',
      (n) => [n ? 'a' : 'a/x'],
      /wrote a, which another task uses as a folder/,
    ],
    ['the marker of success', (n) => [n ? '_SUCCESS' : 'x'], /wrote _SUCCESS/],
  ])('refuses tasks that write %s, and leaves nothing', (_name, namesOf, message) =>
    simulate({}, async (cluster) => {
      await expect(cluster.runJob(writing(namesOf), { maps: 2 })).rejects.toThrow(message);
      expect(await cluster.exists('/out')).toBe(false);
    }),
  );

  test(
    "that meets someone else's file removes its own files, and keeps that one (MR-10)",
    onCluster({}, async (cluster) => {
      void cluster.next('job.submitted').then(() => cluster.put('/out/b/1', Buffer.from('mine')));
      const job = {
        ...writing((n) => [`a/${n}`, `b/${n}`]),
        map: () => cluster.pause(500).then(() => []),
      };
      await expect(cluster.runJob(job, { maps: 2 })).rejects.toThrow(
        /could not be committed.*already exists/,
      );
      expect(await cluster.tree()).toEqual({ 'b/1': 'mine' });
    }),
  );

  test(
    'of a job whose folder was removed and given to another leaves the other job alone',
    onCluster({}, async (cluster) => {
      const killer = new AbortController();
      const first = cluster.runJob(cluster.wordCount(never), { maps: 1, signal: killer.signal });
      await cluster.next('attempt.started');
      await cluster.hdfs.delete('/out', { recursive: true });
      const second = cluster.runJob(
        cluster.wordCount(() => cluster.pause(1000)),
        { maps: 1 },
      );
      await cluster.next('attempt.started');
      killer.abort();
      await expect(first).rejects.toMatchObject({ code: 'JOB_KILLED' });
      expect((await second).state).toBe('SUCCEEDED');
    }),
  );
});

test(
  'a failed job removes the folders that it alone has made and used',
  onCluster({}, async (cluster) => {
    const conf = { 'mapred.map.max.attempts': '1' };
    await cluster.hdfs.mkdirs('/old');
    const failing = (first) =>
      cluster.wordCount(() => first().then(() => Promise.reject(new Error('no'))));
    await expect(
      cluster.runJob(
        failing(async () => 0),
        { maps: 1, conf, output: '/old/a/b/out' },
      ),
    ).rejects.toThrow('no');
    expect(await cluster.tree('/old')).toEqual({});
    await expect(
      cluster.runJob(
        failing(() => cluster.hdfs.mkdirs('/old/a/theirs')),
        { maps: 1, conf, output: '/old/a/b/out' },
      ),
    ).rejects.toThrow('no');
    expect(await cluster.tree('/old')).toEqual({ 'a/theirs/': '' });
  }),
);

test('stopping an embedded cluster kills its job and removes the output, at whatever moment', async () => {
  // The output is on a file system that outlives the cluster.
  const outside = new SimulatedCluster({ nodes: 1, racks: 1 });
  const lasting = Object.create(outside.hdfs, { scheme: { value: 'lasting' } });
  const workingDirectories = [{ scheme: 'lasting', path: '/' }];
  await outside.run(async () => {
    await outside.startAll();
    await outside.put('/in', Buffer.from('a\n'));
    const stages = new Set();
    for (let delayMs = 0; !stages.has('attempt.started'); delayMs += 13) {
      const { transport, clock, random } = outside.host(`embedded${delayMs}`).environment();
      const onEvent = ({ type }) => stages.add(type);
      const cluster = await wireCluster({
        transport,
        clock,
        random,
        onEvent,
        storage: memory,
        scheduler: fifo(),
        nodes: 1,
        fileSystems: [lasting],
        workingDirectories,
      });
      const ending = cluster
        .runJob({ job: { map: never }, input: '/in', output: '/new/out' })
        .catch((error) => error);
      await outside.pause(delayMs);
      await cluster.stop();
      expect((await ending).code, `after ${delayMs} ms`).toBe('JOB_KILLED');
      expect(await outside.exists('/new'), `after ${delayMs} ms`).toBe(false);
    }
  });
});
