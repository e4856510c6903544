/*
 * Bugs that campaigns have found. Each has its own scenario, which does not depend on the plans.
 */
import { simulateCluster } from '@howdah/simulator';
import { expect, test } from 'vitest';

test('a replica that the disk refuses to delete is deleted once the disk works again (HDFS-21)', async () => {
  const cluster = await simulateCluster({ nodes: 1, mapReduce: false });
  const [disk] = cluster.disksOf('node1');
  await cluster.run(cluster.put('/a', 'Dear diary'));
  disk.fail({ method: 'delete' });
  await cluster.run(cluster.hdfs.delete('/a'));
  await cluster.runFor(3000);
  expect(disk.files()).toHaveLength(3);
  disk.repair();
  await cluster.runFor(3000);
  expect(disk.files()).toEqual(['version']);
});

test('a DataNode that is back from a short power cut is not refused as a duplicate', async () => {
  const conf = { 'dfs.heartbeat.interval': '3' };
  const cluster = await simulateCluster({ nodes: 1, mapReduce: false, conf });
  await cluster.run(cluster.put('/a', 'Dear diary'));
  cluster.loseRack('/rack1');
  cluster.restart();
  expect(await cluster.run(cluster.cat('/a'), 2000)).toBe('Dear diary');
});
