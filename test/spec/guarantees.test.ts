import { expect, test } from 'vitest';
import { withCluster, wordCount } from '../../packages/cluster/test/support.js';
import { onHdfs, payload } from '../../packages/hdfs-core/test/support/cluster.js';

const smallBlocks = { 'dfs.block.size': '4096' };

test.each([
  [2, 2],
  [3, 3],
  [9, 4],
])(
  'a file with replication %i is cut into blocks, each on %i of 4 nodes (HDFS-7)',
  (replication, holders) =>
    onHdfs({ nodes: 4, conf: smallBlocks }, async (cluster, pause) => {
      const data = payload(10_000);
      await cluster.put('/a', data, { replication });
      await pause(10_000);
      const blocks = await cluster.blocksOf('/a');
      expect(blocks.map(({ sizeBytes }) => sizeBytes)).toEqual([4096, 4096, 1808]);
      await cluster.expectStored('/a', data, holders);
    })(),
);

test(
  "a deleted file's replicas are removed from every disk, even from a node that was down (HDFS-21)",
  onHdfs({ conf: smallBlocks }, async (cluster, pause) => {
    await cluster.put('/gone', payload(10_000, 1));
    await cluster.put('/kept', payload(10_000, 2));
    const blocks = await cluster.blocksOf('/gone');
    const holders = () => [...new Set(blocks.flatMap(({ file }) => cluster.hostsWith(file)))];
    cluster.host('node3').losePower();
    await cluster.hdfs.delete('/gone');
    await pause(60_000);
    expect(holders()).toEqual(['node3']);
    await cluster.startDataNode('node3');
    await pause(60_000);
    expect(holders()).toEqual([]);
    await cluster.expectStored('/kept', payload(10_000, 2));
  }),
);

test('jobs that run at the same time, on the same keys, each give their own output (MR-7)', () =>
  withCluster({}, async ({ run, events }) => {
    const request = { reducers: 2, conf: { 'mapred.max.split.size': '8' } };
    const counts = [5, 9, 14];
    const results = await Promise.all(
      counts.map((count) => run(wordCount, 'a b\n'.repeat(count), request)),
    );
    const sorted = results.map(({ text }) => text.trimEnd().split('\n').sort());
    expect(sorted).toEqual(counts.map((count) => [`a\t${count}`, `b\t${count}`]));

    const firstEnd = events.findIndex(
      ({ type, state }) => type === 'job.state' && state === 'SUCCEEDED',
    );
    const started = events.slice(0, firstEnd).filter(({ type }) => type === 'attempt.started');
    const overlapping = new Set(started.map(({ attempt }) => attempt.split('_')[2]));
    expect(overlapping.size).toBeGreaterThan(1);
  }));
