import { HowdahError } from '@howdah/contracts';
import { describe, expect, test } from 'vitest';
import { sum, words } from '../../../cluster/test/support.js';
import { counted, countersOf, isFirst, never, onCluster, short, simulate } from './support.js';

const fail = (message = 'no') => Promise.reject(new Error(message));

describe('the task timeout', () => {
  const conf = { 'mapred.task.timeout': '2000' };

  test(
    'fails a map and a reduce that show no progress, which then run again (MR-18)',
    onCluster({}, async (cluster) => {
      const hangOnce = (context) => context.partition === 0 && isFirst(context) && never();
      const { failures } = await cluster.runJob(cluster.wordCount(hangOnce, hangOnce), { conf });
      expect(failures.map(({ attempt }) => short(attempt))).toEqual(['m_000000_0', 'r_000000_0']);
      expect(failures[0].diagnostics).toMatch(/no progress for 2 s.*mapred.task.timeout/);
      const [started, ended] = ['attempt.started', 'attempt.ended'].map(
        (type) =>
          cluster.events(type).find(({ attempt }) => attempt === failures[0].attempt).timeMs,
      );
      expect(ended - started).toBeGreaterThanOrEqual(2000);
      expect(ended - started).toBeLessThan(2500);
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );

  test(
    'does not fail a map that shows progress, or the reduce that waits for it (MR-18)',
    onCluster({}, async (cluster) => {
      async function plod({ partition, progress }) {
        for (let step = 0; partition === 0 && step < 8; step++)
          await cluster.pause(1000).then(progress);
      }
      expect((await cluster.runJob(cluster.wordCount(plod), { conf })).failures).toEqual([]);
    }),
  );

  test(
    'does not fail an attempt that waits for permission to commit (MR-18)',
    onCluster({}, async (cluster) => {
      function cutOff({ attempt }) {
        cluster.sim.network.partition(`${cluster.hostOf.get(attempt)}-tt`, 'jobtracker');
        void cluster.pause(6000).then(() => cluster.sim.network.heal());
      }
      await cluster.runJob(cluster.wordCount(undefined, cutOff), { maps: 1, conf });
      expect(cluster.attemptStates()).toEqual({ m_000000_0: 'SUCCEEDED', r_000000_0: 'SUCCEEDED' });
    }),
  );
});

describe('tasks that are given up', () => {
  const conf = { 'mapred.max.map.failures.percent': '25', 'mapred.map.max.attempts': '2' };

  test(
    'leave a job its other output, and no reduce waits for them (MR-17)',
    onCluster({}, async (cluster) => {
      const job = {
        map: (offset, line) => (line === 'w02' ? fail() : words(offset, line)),
        reduce: sum,
      };
      const status = await cluster.runJob(job, { maps: 4, conf });
      expect(countersOf(status)).toMatchObject({ NUM_FAILED_MAPS: 1n, MAP_INPUT_RECORDS: 3n });
      expect((await cluster.tree())['part-r-00000']).toBe('w00\t2\nw01\t1\n');
    }),
  );

  test(
    'fail the job once they pass the percentage, and the status names the last (MR-17)',
    onCluster({}, async (cluster) => {
      const job = cluster.wordCount(({ partition }) => partition < 2 && fail());
      const { status } = await cluster.runJob(job, { maps: 4, conf }).catch((error) => error);
      expect(status).toMatchObject({
        state: 'FAILED',
        failedTask: cluster.events('task.given-up')[1].task,
      });
    }),
  );

  test(
    'are not shown as progress when they fail the job',
    onCluster({}, async (cluster) => {
      const { status } = await cluster
        .runJob({ map: () => fail() }, { maps: 1 })
        .catch((error) => error);
      expect(status).toMatchObject({ state: 'FAILED', mapProgress: 0, reduceProgress: 0 });
    }),
  );

  test(
    'may be reduces, whose parts are then missing',
    onCluster({}, async (cluster) => {
      const job = cluster.wordCount(undefined, ({ partition }) => partition === 0 && fail());
      await cluster.runJob(job, {
        reducers: 2,
        conf: { 'mapred.max.reduce.failures.percent': '50' },
      });
      expect(Object.keys(await cluster.tree())).toEqual(['_SUCCESS', 'part-r-00001']);
    }),
  );
});

describe('unavailability', () => {
  const conf = { 'mapred.map.max.attempts': '1', 'mapred.reduce.max.attempts': '1' };

  test(
    'of the only DataNode with the input uses up no attempt (MR-20)',
    onCluster({}, async (cluster) => {
      await cluster.put('/lone', Buffer.from('w00\n'), { replication: 1 });
      const [holder] = (await cluster.blocksOf('/lone'))[0].hosts;
      void cluster.next('job.submitted').then(async () => {
        cluster.host(holder).kill();
        await cluster.pause(25_000);
        await cluster.startDataNode(holder);
      });
      await cluster.runJob(cluster.wordCount(), { input: '/lone', conf });
      expect(cluster.events('attempt.excused').length).toBeGreaterThan(0);
      expect(await cluster.tree()).toEqual(counted(1));
    }),
  );

  test(
    'that never ends fails the job after about a minute, with its cause (MR-20)',
    onCluster({}, async (cluster) => {
      const job = cluster.wordCount(() =>
        Promise.reject(new HowdahError('BLOCK_UNAVAILABLE', 'All gone.')),
      );
      const startMs = cluster.now();
      await expect(cluster.runJob(job, { maps: 1, conf })).rejects.toThrow('All gone.');
      expect(cluster.events('attempt.assigned')).toHaveLength(7);
      expect(Math.round((cluster.now() - startMs) / 60_000)).toBe(1);
    }),
  );
});

describe('speculation', () => {
  const conf = { 'howdah.speculative.lag.ms': '3000' };

  test(
    'by default gives a speculative attempt to a map that is slow for a minute, on another host (MR-14)',
    onCluster({}, async (cluster) => {
      const job = cluster.wordCount(
        (context) => context.partition === 0 && isFirst(context) && never(),
      );
      const status = await cluster.runJob(job);
      const [first, speculative] = cluster
        .events('attempt.assigned')
        .filter(({ attempt }) => attempt.includes('m_000000'));
      expect(speculative.host).not.toBe(first.host);
      expect(Math.round((speculative.timeMs - first.timeMs) / 10_000)).toBe(6);
      expect(cluster.attemptStates()).toMatchObject({
        m_000000_0: 'KILLED',
        m_000000_1: 'SUCCEEDED',
      });
      expect([status.failures, countersOf(status).TOTAL_LAUNCHED_REDUCES]).toEqual([[], 1n]);
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );

  test(
    'can be switched off',
    onCluster({}, async (cluster) => {
      const job = cluster.wordCount(({ partition }) => partition === 0 && cluster.pause(8000));
      const status = await cluster.runJob(job, {
        conf: { ...conf, 'mapred.map.tasks.speculative.execution': 'false' },
      });
      expect(countersOf(status).TOTAL_LAUNCHED_MAPS).toBe(3n);
    }),
  );

  test.each([
    ['map', 0],
    ['map', 1],
    ['reduce', 2],
  ])(
    'when a %s and its speculative attempt finish together, with %i reducers, only one shows in the output and the counters (MR-6)',
    (type, reducers) =>
      simulate({}, async (cluster) => {
        const finishLine = cluster.pause(10_000);
        async function sign(key, _value, { attempt, partition, counter }) {
          if (partition === 0) await finishLine;
          counter('runs', short(attempt)).increment();
          return [[key, short(attempt)]];
        }
        const job = type === 'map' ? { map: sign } : { map: words, reduce: sign };
        const status = await cluster.runJob(job, { reducers, conf });

        const task = `${type[0]}_000000`;
        const ends = Object.entries(cluster.attemptStates()).filter(([name]) =>
          name.startsWith(task),
        );
        expect(ends.map(([, state]) => state).sort()).toEqual(['KILLED', 'SUCCEEDED']);
        const [winner] = ends.find(([, state]) => state === 'SUCCEEDED');
        const signatures = (text) => [...new Set(text.match(new RegExp(`${task}_\\d`, 'g')))];
        expect(signatures(Object.values(await cluster.tree()).join())).toEqual([winner]);
        expect(signatures(Object.keys(countersOf(status)).join())).toEqual([winner]);
        expect(countersOf(status).MAP_INPUT_RECORDS).toBe(3n);
        const grants = cluster
          .events('attempt.commit-granted')
          .filter(({ attempt }) => attempt.includes(task));
        expect(grants).toHaveLength(type === 'map' && reducers > 0 ? 0 : 1);
      }),
  );
});

test.each([
  ['100', 1],
  ['0.0003', 50],
])('a summing combiner counts 100,000 with a sort buffer of %s MiB (MR-3)', (sortMb, leastSpills) =>
  simulate({ nodes: 1, racks: 1 }, async (cluster) => {
    // The buffer holds a repeated record once, so other words come between the copies.
    function* map() {
      for (let i = 0; i < 100_000; i++) {
        yield ['w', 1];
        if (i % 200 === 0) yield [`x${i}`, 1];
      }
    }
    await cluster.runJob(
      { map, combine: sum, reduce: sum },
      { maps: 1, conf: { 'io.sort.mb': sortMb } },
    );
    expect(cluster.events('map.spilled').length).toBeGreaterThanOrEqual(leastSpills);
    expect((await cluster.tree())['part-r-00000']).toMatch(/^w\t100000\n/);
  }),
);

describe('skipping', () => {
  const text = Array.from({ length: 20 }, (_, i) => `${i}\n`).join('');
  const oneMap = { 'mapred.max.split.size': '1m' };
  const picky = (...bad) => ({
    map: (_offset, line) => (bad.includes(line) ? fail(`bad ${line}`) : [[line, null]]),
  });

  test(
    'is off by default (MR-19)',
    onCluster({}, async (cluster) => {
      await expect(cluster.runJob(picky('7'), { text, conf: oneMap })).rejects.toThrow(
        /bad 7[^]*failed 4 times/,
      );
    }),
  );

  test(
    'leaves out only the bad records, however few attempts are allowed (MR-19)',
    onCluster({}, async (cluster) => {
      const conf = { ...oneMap, 'mapred.skip.map.max.skip.records': '1' };
      const status = await cluster.runJob(picky('3', '7', '8', '19'), { text, conf });
      const files = await cluster.tree();
      expect(files['part-m-00000']).toBe(text.replace(/^(3|7|8|19)\n/gm, ''));
      expect(files['_logs/skip/part-m-00000'].match(/\d+$/gm)).toEqual(['3', '7', '8', '19']);
      expect(countersOf(status).MAP_SKIPPED_RECORDS).toBe(4n);
      expect(cluster.events('job.host-barred')).toEqual([]);
    }),
  );

  test(
    'leaves out a key that a reduce hangs on',
    onCluster({}, async (cluster) => {
      const job = {
        map: words,
        reduce: (word, counts) => (word === 'w01' ? never() : sum(word, counts)),
      };
      const conf = {
        'mapred.skip.reduce.max.skip.groups': '1',
        'mapred.skip.attempts.to.start.skipping': '0',
        'mapred.task.timeout': '500',
      };
      await cluster.runJob(job, { conf });
      expect((await cluster.tree())['part-r-00000']).toBe('w00\t1\nw02\t1\n');
    }),
  );

  test(
    'gives up on a task in which every record is bad',
    onCluster({ nodes: 1, racks: 1 }, async (cluster) => {
      const conf = { ...oneMap, 'mapred.skip.map.max.skip.records': '1' };
      await expect(
        cluster.runJob({ map: () => fail() }, { text: 'x\n'.repeat(300), conf }),
      ).rejects.toThrow('failed 4 times');
      expect(cluster.events('attempt.excused')).toHaveLength(200);
    }),
  );
});
