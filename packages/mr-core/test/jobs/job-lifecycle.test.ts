import { describe, expect, test } from 'vitest';
import { nullOutput, rangeInput } from '@howdah/job-api';
import { sleep } from '@howdah/flow';
import { memory } from '@howdah/storage-memory';
import { sum, withCluster, wordCount, words } from '../../../cluster/test/support.js';

const numbers = (count) => Array.from({ length: count }, (_, i) => `${i}\n`).join('');
const lineEach = { 'mapred.max.split.size': '2' };

describe('submission', () => {
  test("ids are Hadoop's, and the job's files are kept with extra replicas until it ends", async () => {
    await withCluster({}, async ({ run, hdfs }) => {
      let staged;
      const job = {
        async map(_offset, _line, { attempt }) {
          const [kept] = await hdfs.list('/mapred/system');
          const folder = (await hdfs.list(kept.path)).find(({ type }) => type === 'directory');
          staged = (await hdfs.list(folder.path)).map(({ path, replication }) => [
            path.split('/').at(-1),
            replication,
          ]);
          return [[attempt, null]];
        },
      };
      const { text, status } = await run(job, 'a');
      expect(status.job).toMatch(/^job_\d{12}_0001$/);
      expect(text).toBe(`attempt${status.job.slice(3)}_m_000000_0\n`);
      expect(staged).toEqual([
        ['job.bundle', 10],
        ['job.json', 10],
        ['job.split', 10],
      ]);
      expect(await hdfs.list('/user/howdah/.staging')).toEqual([]);
    });
  });

  test('an output that exists is refused and left alone (MR-8)', async () => {
    await withCluster({}, async ({ run, put, read }) => {
      await put('/out1/mine', 'precious');
      await expect(run(wordCount, 'a')).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
      expect(await read('/out1')).toEqual({ mine: 'precious' });
    });
  });

  test('of two jobs that race for one output, one wins whole (MR-8)', async () => {
    await withCluster({}, async ({ cluster, put, read }) => {
      await put('/in', 'a a');
      const results = await Promise.allSettled(
        [1, 2].map(() => cluster.runJob({ job: wordCount, input: '/in', output: '/out' })),
      );
      expect(results.map(({ value, reason }) => value?.state ?? reason.code).sort()).toEqual([
        'ALREADY_EXISTS',
        'SUCCEEDED',
      ]);
      expect(await read('/out')).toEqual({ _SUCCESS: '', 'part-r-00000': 'a\t2\n' });
    });
  });
});

describe('scheduling', () => {
  test('no step waits for a heartbeat to fall due (MR-13)', async () => {
    await withCluster(
      { conf: { 'mapreduce.jobtracker.heartbeat.interval.min': '50000' } },
      async ({ run, clock }) => {
        const startMs = clock.now();
        await run(wordCount, numbers(10), { conf: lineEach, reducers: 8 });
        expect(clock.now() - startMs).toBeLessThan(3000);
      },
    );
  });

  test('a tracker takes maps whose block it holds, then its rack, then the rest, within its slots (MR-12)', async () => {
    const conf = { 'dfs.replication': '1', 'dfs.block.size': '512' };
    await withCluster(
      { nodes: 4, conf, slots: { map: 1, reduce: 1 } },
      async ({ run, hdfs, cluster, events }) => {
        const { counters } = await run(wordCount, `${'x'.repeat(511)}\n`.repeat(24));
        const blocks = await hdfs.blockLocations('/in1.txt');
        const waiting = new Set(blocks.keys());
        const busy = new Map();
        let localMaps = 0n;
        for (const { type, attempt, host, locality } of events.filter(({ attempt }) =>
          attempt?.includes('_m_'),
        )) {
          if (type === 'attempt.ended') busy.delete(attempt);
          if (type !== 'attempt.assigned') continue;
          expect([...busy.values()]).not.toContain(host);
          busy.set(attempt, host);
          const { rack } = cluster.nodes.find((node) => node.host === host);
          const distance = (block) =>
            blocks[block].nodes[0].host === host ? 0 : blocks[block].nodes[0].rack === rack ? 1 : 2;
          const chosen = Number(attempt.split('_')[4]);
          expect(distance(chosen)).toBe(Math.min(...[...waiting].map(distance)));
          expect(locality).toBe(['node-local', 'rack-local', 'off-switch'][distance(chosen)]);
          if (locality === 'node-local') localMaps++;
          waiting.delete(chosen);
        }
        expect([waiting.size, counters.DATA_LOCAL_MAPS]).toEqual([0, localMaps]);
      },
    );
  });

  test('copying begins before the last map ends, and progress reaches the client meanwhile (MR-13)', async () => {
    await withCluster({ nodes: 1 }, async ({ run, clock, events }) => {
      const map = (offset, line) => sleep(clock, 1000).then(() => words(offset, line));
      const seen = [];
      await run({ map, reduce: sum }, numbers(10), {
        conf: lineEach,
        onStatus: (status) => seen.push(status),
      });
      const lastMap = events.findLastIndex(
        ({ type, attempt }) => type === 'attempt.ended' && attempt.includes('_m_'),
      );
      expect(events.findIndex(({ type }) => type === 'shuffle.copied')).toBeLessThan(lastMap);
      const midway = seen.filter(
        ({ mapProgress, reduceProgress }) => mapProgress < 1 && reduceProgress > 0,
      );
      expect(midway.at(0).counters.map(({ name }) => name)).toContain('MAP_INPUT_RECORDS');
      expect(seen.at(-1)).toMatchObject({ state: 'SUCCEEDED', mapProgress: 1, reduceProgress: 1 });
    });
  });

  test.each([
    [
      'throws',
      () => {
        throw new Error('oops');
      },
      /scheduler is at fault. oops/,
    ],
    [
      'overfills',
      ({ jobs }) =>
        jobs
          .flatMap((job) => [...job.candidates('map')])
          .map(({ task }) => ({ action: 'launch', task })),
      /no free map slot/,
    ],
  ])('a scheduler that %s fails the job, with the reason', async (_name, assign, message) => {
    await withCluster({ scheduler: { assign } }, async ({ run }) => {
      await expect(run(wordCount, numbers(10), { conf: lineEach })).rejects.toThrow(message);
    });
  });
});

describe('the sort buffer', () => {
  test('spills at 80% while the map goes on', async () => {
    await withCluster({}, async ({ run, events, eventsOf }) => {
      // Each record takes 128 bytes, so 8192 fill the buffer.
      function* map() {
        for (let i = 0; i < 10_000; i++) {
          if (i === 6600) events.push({ type: 'went on' });
          yield [String(i).padStart(114), null];
        }
      }
      await run({ map, reducers: 3 }, 'x', { conf: { 'io.sort.mb': '1' } });
      expect(eventsOf('map.spilled').map(({ records }) => records)).toEqual([6554, 3446]);
      const [wentOn, spilled] = ['went on', 'map.spilled'].map((wanted) =>
        events.findIndex(({ type }) => type === wanted),
      );
      expect(wentOn).toBeLessThan(spilled);
    });
  });

  test('takes a record larger than itself', async () => {
    await withCluster({}, async ({ run }) => {
      const long = 'b'.repeat(5000);
      expect(
        (await run(wordCount, `c ${long} a ${long} c`, { conf: { 'io.sort.mb': '0.001' } })).text,
      ).toBe(`a\t1\n${long}\t2\nc\t2\n`);
    });
  });

  test("counts as Hadoop's does", async () => {
    await withCluster({}, async ({ run }) => {
      expect((await run(wordCount, 'a b a\nb a\n')).counters).toMatchObject({
        MAP_INPUT_RECORDS: 2n,
        MAP_OUTPUT_RECORDS: 5n,
        COMBINE_INPUT_RECORDS: 5n,
        COMBINE_OUTPUT_RECORDS: 2n,
        SPILLED_RECORDS: 2n,
        REDUCE_INPUT_GROUPS: 2n,
        REDUCE_INPUT_RECORDS: 2n,
        REDUCE_OUTPUT_RECORDS: 2n,
        BYTES_READ: 10n,
        BYTES_WRITTEN: 8n,
      });
    });
  });
});

describe('the end of a job', () => {
  test('no part shows in the output before every task is done (MR-9)', async () => {
    await withCluster({}, async ({ run, hdfs, clock, eventsOf }) => {
      let seen;
      async function reduce(key, _values, { partition }) {
        if (partition === 1) {
          await sleep(clock, 5000);
          seen = [
            eventsOf('attempt.commit-granted').length,
            (await hdfs.list('/out1')).map(({ path }) => path),
          ];
        }
        return [[key, null]];
      }
      const { files } = await run({ map: words, reduce }, 'a b', { reducers: 2 });
      expect(seen).toEqual([1, ['/out1/_temporary']]);
      expect(Object.keys(files)).toEqual(['_SUCCESS', 'part-r-00000', 'part-r-00001']);
    });
  });

  test('a task that fails is tried on other nodes, and only its last attempt counts (MR-17)', async () => {
    await withCluster({}, async ({ run, eventsOf }) => {
      function* map(_offset, line, { attempt, counter }) {
        counter('mine', 'lines').increment();
        yield [line, null];
        if (!attempt.endsWith('_2')) throw new Error('not yet');
      }
      const { text, counters, status } = await run({ map }, 'a');
      expect([text, counters.lines, status.failures.length]).toEqual(['a\n', 1n, 2]);
      expect(new Set(eventsOf('attempt.assigned').map(({ host }) => host)).size).toBe(3);
    });
  });

  test('a job that fails leaves no output, and the cluster goes on (MR-10)', async () => {
    await withCluster({}, async ({ run, hdfs }) => {
      const reduce = (key) => (key === 'b' ? Promise.reject(new Error('no b')) : [[key, null]]);
      await expect(run({ map: words, reduce }, 'a b', { reducers: 2 })).rejects.toThrow(
        /key "b".*no b[^]*failed 4 times/,
      );
      await expect(hdfs.status('/out1')).rejects.toMatchObject({ code: 'NOT_FOUND' });
      expect((await run(wordCount, 'a')).text).toBe('a\t1\n');
    });
  });

  test('a job that is killed leaves no output, even if its code waits for ever (MR-10)', async () => {
    await withCluster({}, async ({ run, hdfs }) => {
      const killer = new AbortController();
      const map = () => new Promise(() => killer.abort());
      await expect(run({ map }, 'a', { signal: killer.signal })).rejects.toMatchObject({
        code: 'JOB_KILLED',
      });
      await expect(hdfs.status('/out1')).rejects.toMatchObject({ code: 'NOT_FOUND' });
    });
  });
});

test('a small job runs on disks with less room than five default blocks', async () => {
  await withCluster(
    { storage: () => memory({ capacityBytes: 32 * 2 ** 20 }) },
    async ({ cluster }) => {
      const job = { input: rangeInput(3, 1), output: nullOutput };
      expect((await cluster.runJob({ job, output: '/out' })).state).toBe('SUCCEEDED');
    },
  );
});
