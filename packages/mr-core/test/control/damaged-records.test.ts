import { describe, expect, test } from 'vitest';
import { never, onCluster, simulate } from './support.js';

const damages = {
  async 'has no good replica'(cluster, path) {
    const [{ id }] = await cluster.blocksOf(path);
    for (const host of cluster.hostsWith(`blk_${id}`)) cluster.disk(host).flipBit(`blk_${id}`, 0);
  },
  'is not JSON': (cluster, path) => cluster.put(path, Buffer.from('{"ver'), { overwrite: true }),
  'is other JSON': (cluster, path) =>
    cluster.put(path, Buffer.from('{"version":1,"content":{"status":7}}'), { overwrite: true }),
};

test.each(Object.keys(damages))('a record in the history that %s hides no other job', (damage) =>
  simulate({}, async (cluster) => {
    const first = await cluster.runJob(cluster.wordCount(), { output: '/a' });
    const second = await cluster.runJob(cluster.wordCount(), { output: '/b' });
    const path = `/mapred/history/${first.job}.outcome`;
    await damages[damage](cluster, path);
    await cluster.bounceJobTracker();

    const { jobs } = cluster.user('owner');
    const problem = expect.stringContaining(`howdah fs -rm ${path}`);
    expect(await jobs.listWithUnreadable({ all: true })).toMatchObject({
      jobs: [{ job: second.job }],
      unreadable: [{ job: first.job, problem }],
    });
    expect(await jobs.findByOutput('/b')).toBe(second.job);
    await expect(jobs.status(first.job)).rejects.toMatchObject({ message: problem });

    await cluster.hdfs.delete(path);
    expect((await jobs.listWithUnreadable({ all: true })).unreadable).toEqual([]);
  }),
);

describe('a running job whose own record is damaged', () => {
  test(
    'is cleared away at a restart, and later jobs run',
    onCluster({}, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount(never)).catch((error) => error);
      const { job } = await cluster.next('job.submitted');
      await damages['has no good replica'](cluster, `/mapred/system/${job}/job-info`);
      await cluster.bounceJobTracker();
      expect((await running).code).toBe('NOT_FOUND');
      expect(await cluster.exists(`/mapred/system/${job}`)).toBe(false);
      expect(cluster.events('jobtracker.trouble').at(-1).reason).toContain(job);
      await cluster.runJob(cluster.wordCount(), { output: '/later' });
    }),
  );
});
