import { expect } from 'vitest';
import { countersOf, simulate } from './support.js';

/** Runs a job again and again, and kills the JobTracker after every `stride`-th message to the NameNode. */
async function crashAtEachStep(stride, run, check) {
  let step = 1;
  for (let hasCrashed = true; hasCrashed; step += stride) {
    hasCrashed = false;
    await simulate({ nodes: 1, racks: 1 }, async (cluster) => {
      const client = await cluster.addUser('ann');
      cluster.sim.network.afterFrames(step, { from: 'jobtracker', to: 'master' }, () => {
        hasCrashed = true;
        void cluster.bounceJobTracker();
      });
      const result = await run(cluster, client).catch((error) => error);
      await cluster.pause(1000);
      const when = `after ${step} messages`;
      await check(cluster, result, when);
      expect(Object.keys(await cluster.tree('/mapred/system')), when).toEqual([
        expect.stringMatching(/^life/),
      ]);
    });
  }
  expect(step).toBeGreaterThan(40);
}

/** Expects the usual output and counters, wherever the crash falls. */
export const crashUnderGoodJob = (stride) =>
  crashAtEachStep(
    stride,
    (cluster) => cluster.runJob(cluster.wordCount(), { maps: 2, reducers: 0, output: '/new/out' }),
    async (cluster, status, when) => {
      expect(status, when).toMatchObject({ state: 'SUCCEEDED' });
      expect(countersOf(await cluster.owner.jobs.status(status.job)).MAP_INPUT_RECORDS).toBe(2n);
      expect(await cluster.tree('/new/out'), when).toEqual({
        _SUCCESS: '',
        'part-m-00000': 'w00\t1\nw01\t1\n',
        'part-m-00001': '',
      });
    },
  );

/** Expects the job's own error and none of its files, wherever the crash falls. */
export const crashUnderFailingJob = (stride) =>
  crashAtEachStep(
    stride,
    (cluster, client) =>
      cluster.runJob(
        { map: () => Promise.reject(new Error('no')) },
        { maps: 1, client, output: 'failed/out', conf: { 'mapred.map.max.attempts': '1' } },
      ),
    async (cluster, error, when) => {
      expect(error.message, when).toMatch('failed once');
      expect(await cluster.tree('/user/ann'), when).toEqual({ '.staging/': '' });
    },
  );
