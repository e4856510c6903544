import { setImmediate as nextTurn } from 'node:timers/promises';
import { simulateCluster } from '@howdah/simulator';
import { expect, test } from 'vitest';
import { collectGarbage } from '../../system/src/garbage.js';

const LINES = 'a\nb\na\nc\n';
const COUNTS = 'a\t2\nb\t1\nc\t1\n';
const lineEach = { 'mapred.max.split.size': '2' };

/** Starts a word count with a map for each line, each of which works for `mapMs`. */
async function count(cluster, mapMs, conf = {}) {
  await cluster.put('/in', LINES);
  const job = {
    async map(_offset, line, context) {
      await cluster.work(context, mapMs);
      return [[line, 1]];
    },
    reduce: (word, ones) => [[word, [...ones].length]],
  };
  await cluster.runJob({ job, input: '/in', output: '/out', conf: { ...lineEach, ...conf } });
  return cluster.cat('/out/part-r-00000');
}

test('a file survives a rack, and gets its replicas back', async () => {
  const cluster = await simulateCluster({ nodes: 6, racks: 2 });
  await cluster.run(cluster.put('/a', 'Dear diary'));
  expect(cluster.loseRack('/rack1')).toEqual(['node1', 'node3', 'node5']);
  await cluster.runUntil('datanode.dead');
  await cluster.runFor(5000);
  const [{ nodes }] = await cluster.run(cluster.hdfs.blockLocations('/a'));
  expect(nodes.map(({ host }) => host).sort()).toEqual(['node2', 'node4', 'node6']);
  expect(await cluster.run(cluster.cat('/a'))).toBe('Dear diary');
  cluster.restart();
  expect(cluster.hosts.every((host) => cluster.isUp(host))).toBe(true);
});

test('a damaged replica is found and replaced', async () => {
  const cluster = await simulateCluster();
  await cluster.run(cluster.put('/a', 'Dear diary'));
  expect(await cluster.run(cluster.corrupt('/a', { host: 'node2' }))).toBe('node2');
  await cluster.runUntil('replica.stored');
  expect(cluster.eventsOf('replica.corrupt')).toMatchObject([{ host: 'node2' }]);
});

test('a job survives crashes of a node and of both masters', async () => {
  const cluster = await simulateCluster();
  const counting = count(cluster, 2000);
  await cluster.runUntil('attempt.started');
  cluster.crash(['node1', 'jobtracker', 'namenode']);
  await cluster.runFor(1000);
  cluster.restart(['jobtracker', 'namenode']);
  expect(await cluster.run(counting)).toBe(COUNTS);
  expect(cluster.eventsOf('job.resumed')).toHaveLength(1);
});

test('a cluster whose JobTracker crashed during a job is freed, so a campaign does not grow', async () => {
  async function crashDuringJob() {
    const cluster = await simulateCluster();
    void count(cluster, 2000);
    await cluster.runUntil('attempt.started');
    cluster.crash('jobtracker');
    return new WeakRef(cluster.sim);
  }
  const simulations = [await crashDuringJob(), await crashDuringJob(), await crashDuringJob()];
  await nextTurn();
  collectGarbage();
  // The engine's compiler may still hold objects of the run that it last saw.
  expect(simulations.filter((simulation) => simulation.deref()).length).toBeLessThan(2);
});

test('a partition delays a call until it heals', async () => {
  const cluster = await simulateCluster({ mapReduce: false });
  cluster.partition('client');
  let isDone = false;
  void cluster.hdfs.mkdirs('/a').then(() => (isDone = true));
  await cluster.runFor(3000);
  expect(isDone).toBe(false);
  cluster.heal('client');
  await cluster.runUntil(() => isDone, 100);
});

test('a slow host slows the work in progress, until it heals', async () => {
  const cluster = await simulateCluster({ nodes: 1, slots: { map: 4, reduce: 1 } });
  const counting = count(cluster, 4000);
  await cluster.runUntil('attempt.started');
  const startMs = cluster.elapsedMs;
  await cluster.runFor(1500);
  cluster.slow('node1', 10);
  await cluster.runFor(10_000);
  cluster.heal();
  await cluster.runUntil('attempt.ended');
  expect((cluster.elapsedMs - startMs) / 1000).toBeCloseTo(13, 0);
  expect(await cluster.run(counting)).toBe(COUNTS);
});

test('a slow map reports its progress, and so gets a speculative attempt (MR-14)', async () => {
  const cluster = await simulateCluster({ nodes: 2, slots: { map: 1, reduce: 1 } });
  cluster.slow('node1', 20);
  const conf = { 'mapred.max.split.size': '4', 'howdah.speculative.lag.ms': '5000' };
  expect(await cluster.run(count(cluster, 1000, conf))).toBe(COUNTS);
  expect(cluster.eventsOf('task.straggling')[0].reason).toMatch(/_m_.* is at 0% after [56] s/);
});

test('damaged map output is made again', async () => {
  const cluster = await simulateCluster({ nodes: 1 });
  const counting = count(cluster, 100, { 'mapred.reduce.slowstart.completed.maps': '1' });
  await cluster.runUntil('attempt.ended');
  cluster.corruptMapOutput('node1');
  expect(await cluster.run(counting)).toBe(COUNTS);
  expect(cluster.eventsOf('map.output-lost')).not.toEqual([]);
});

test('a NameNode with a full disk stops, and starts again once there is room', async () => {
  const cluster = await simulateCluster({ mapReduce: false });
  cluster.fillDisk('namenode');
  await expect(cluster.run(cluster.hdfs.mkdirs('/a'))).rejects.toThrow(/is full/);
  await cluster.runUntil(() => !cluster.isUp('namenode'));
  cluster.heal();
  cluster.restart();
  await cluster.run(cluster.hdfs.mkdirs('/a'));
});

test("a user's scheduler decides", async () => {
  const scheduler = () => ({
    assign: ({ tracker, jobs }) =>
      ['map', 'reduce'].flatMap((type) =>
        jobs
          .flatMap((job) => [...job.candidates(type)])
          .slice(0, tracker.host === 'node3' ? tracker.slots[type].free : 0)
          .map(({ task }) => ({ action: 'launch', task, reason: 'node3 is my favourite' })),
      ),
  });
  const cluster = await simulateCluster({ scheduler });
  await cluster.run(count(cluster, 0));
  const hosts = cluster.eventsOf('attempt.started').map(({ attempt }) => cluster.hostOf(attempt));
  expect(hosts).toEqual(Array(5).fill('node3'));
});

test('a fault that would affect nothing is refused', async () => {
  const cluster = await simulateCluster();
  expect(() => cluster.crash('node4')).toThrow(/no host called node4.*node1 to node3/);
  expect(() => cluster.loseRack('rack1')).toThrow(/no rack rack1/);
  expect(() => cluster.slow('node1', 0)).toThrow(/from 1 up/);
  expect(() => cluster.fillDisk('jobtracker')).toThrow(/no disk/);
  await expect(cluster.runFor()).rejects.toThrow(/from 0 ms up/);
  await expect(cluster.runUntil(cluster.sleep(1))).rejects.toThrow(/promise to `run`/);
  await expect(cluster.runUntil('node.died', 1)).rejects.toThrow('No event "node.died" came');
  await expect(simulateCluster({ conf: { 'dfs.replication': 'x' } })).rejects.toThrow(/whole/);
});
