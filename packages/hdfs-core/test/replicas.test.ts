import { fsck, runBalancer } from '@howdah/hdfs-core';
import { describe, expect, test } from 'vitest';
import { codeOf, expectBytes, failureOf, onHdfs, payload } from './support/cluster.js';

const data = payload(10_000);
const small = { 'dfs.block.size': '1000' };

describe('reading', () => {
  test(
    "prefers the reader's own node, then its rack (HDFS-17)",
    onHdfs({ nodes: 4 }, async (cluster) => {
      await cluster.put('/a', data, { blockSizeBytes: 500 });
      const blocks = await cluster.blocksOf('/a');
      await cluster.get('/a', {}, cluster.client({ host: 'node1' }));
      expect(cluster.events('block.read').map(({ host }) => host)).toEqual(
        blocks.map(({ hosts }) => (hosts.includes('node1') ? 'node1' : 'node3')),
      );
    }),
  );

  test(
    'follows a file that is renamed, and never mixes in the one that takes its name (HDFS-16)',
    onHdfs({ conf: { ...small, 'dfs.read.prefetch.size': '2000' } }, async (cluster) => {
      await cluster.put('/a', data);
      const chunks = [];
      for await (const chunk of cluster.hdfs.read('/a')) {
        if (chunks.push(chunk) > 1) continue;
        await cluster.hdfs.rename('/a', '/b');
        await cluster.put('/a', payload(10_000, 'other'));
      }
      expectBytes(Buffer.concat(chunks), data);
    }),
  );

  test(
    'goes on from another replica after damage, which is then replaced on the same node (HDFS-15)',
    onHdfs({}, async (cluster, pause) => {
      await cluster.put('/a', data);
      const [{ file }] = await cluster.blocksOf('/a');
      cluster.disk('node1').flipBit(file, 6000);
      expectBytes(await cluster.get('/a', {}, cluster.client({ host: 'node1' })), data);
      expect(cluster.events('replica.corrupt')[0]).toMatchObject({ host: 'node1' });
      await pause(500);
      await cluster.expectStored('/a', data);
    }),
  );

  test(
    'pieces a block together from replicas that are each damaged elsewhere (HDFS-15)',
    onHdfs({}, async (cluster) => {
      await cluster.put('/a', data);
      const [{ file }] = await cluster.blocksOf('/a');
      await cluster.hdfs.admin.safeMode('enter');
      cluster.nodes.forEach((host, i) => cluster.disk(host).flipBit(file, 3000 * i));
      expectBytes(await cluster.get('/a'), data);
    }),
  );

  test(
    'fails and names the block when every replica is damaged, and all of them are kept (HDFS-15)',
    onHdfs({}, async (cluster, pause) => {
      await cluster.put('/a', data);
      const [{ file }] = await cluster.blocksOf('/a');
      for (const host of cluster.nodes) cluster.disk(host).flipBit(file, 6000);
      const error = await failureOf(cluster.get('/a'));
      expect(error.code).toBe('CORRUPT_DATA');
      expect(error.message).toContain(file);
      await pause(60_000);
      expect(await fsck(cluster.hdfs, '/')).toMatchObject({
        isHealthy: false,
        problems: { corrupt: 1 },
      });
      expect(cluster.hostsWith(file)).toEqual(cluster.nodes);
    }),
  );

  test(
    'makes a DataNode wait for a slow reader (HDFS-9)',
    onHdfs({ nodes: 1 }, async (cluster, pause) => {
      await cluster.put('/a', new Uint8Array(12_000_000));
      let sentBytes = 0;
      cluster.sim.network.deliveries$.subscribe(({ to, frame }) => {
        if (to === 'laptop') sentBytes += frame.length;
      });
      await cluster.hdfs.read('/a')[Symbol.asyncIterator]().next();
      await pause(3000);
      expect(sentBytes).toBeLessThan(5_000_000);
    }),
  );
});

describe('automatically, and within a minute', () => {
  const damage = {
    'a flipped bit': (disk, file) => disk.flipBit(file),
    'a flipped bit in its checksums': (disk, file) => disk.flipBit(`${file}.meta`),
    'a cut': (disk, file) => disk.open().truncate(file, 10),
    'a lost file': (disk, file) => disk.open().delete(file),
  };
  for (const [name, applyDamage] of Object.entries(damage)) {
    test(
      `a replica with ${name} is replaced (HDFS-18)`,
      onHdfs({ nodes: 4 }, async (cluster, pause) => {
        await cluster.put('/a', data);
        await pause(6000);
        const [{ file, hosts }] = await cluster.blocksOf('/a');
        await applyDamage(cluster.disk(hosts[0]), file);
        await pause(35_000);
        expect(cluster.events('replica.corrupt')).toHaveLength(1);
        await cluster.expectStored('/a', data);
      }),
    );
  }

  test(
    "a dead node's blocks are copied, and the excess ones are deleted when it returns (HDFS-18)",
    onHdfs({ nodes: 4, conf: small }, async (cluster, pause) => {
      await cluster.put('/a', data);
      cluster.host('node2').losePower();
      await pause(20_000);
      await cluster.expectStored('/a', data);
      await cluster.startDataNode('node2');
      await pause(2000);
      await cluster.expectStored('/a', data);
      expect((await fsck(cluster.hdfs, '/')).problems['mis-replicated']).toBe(0);
    }),
  );

  test(
    'a restart of every daemon copies and deletes nothing (HDFS-22)',
    onHdfs({ nodes: 4, conf: small }, async (cluster, pause) => {
      await cluster.put('/a', data);
      for (const host of ['master', ...cluster.nodes]) cluster.host(host).kill();
      await cluster.startNameNode();
      for (const host of cluster.nodes) await pause(2000).then(() => cluster.startDataNode(host));
      await pause(30_000);
      await cluster.expectStored('/a', data);
      expect(cluster.events('replica.copy-ordered')).toEqual([]);
      expect(cluster.events('replica.delete-ordered')).toEqual([]);
    }),
  );
});

describe('replication', () => {
  test(
    'copies the blocks with one replica left before the others (HDFS-19)',
    onHdfs({ conf: { 'dfs.max-repl-streams': '1' } }, async (cluster, pause) => {
      await cluster.put('/two', data, { replication: 2, blockSizeBytes: 2000 });
      await cluster.put('/one', data, { replication: 1, blockSizeBytes: 2000 });
      const singleReplicaIds = (await cluster.blocksOf('/one')).map(({ id }) => id);
      await cluster.bounceNameNode();
      await cluster.hdfs.setReplication('/two', 3);
      await cluster.hdfs.setReplication('/one', 3);
      await pause(20_000);
      expect(singleReplicaIds).toContain(cluster.events('replica.copy-ordered')[0].block);
      await cluster.expectStored('/one', data);
      await cluster.expectStored('/two', data);
    }),
  );

  test(
    'follows setReplication down without losing a rack, and up onto a node that joins later (HDFS-20)',
    onHdfs({ conf: small }, async (cluster, pause) => {
      await cluster.put('/a', data);
      await cluster.hdfs.setReplication('/a', 2);
      await pause(1000);
      await cluster.expectStored('/a', data, 2);
      for (const { hosts } of await cluster.blocksOf('/a')) expect(hosts).toContain('node2');
      await cluster.hdfs.setReplication('/a', 4);
      await pause(1000);
      cluster.nodes.push('node4');
      await cluster.startDataNode('node4');
      await pause(1000);
      await cluster.expectStored('/a', data, 4);
    }),
  );

  test(
    'deletes no excess replica while the other is on a node that may be down (HDFS-20)',
    onHdfs({ nodes: 2 }, async (cluster, pause) => {
      await cluster.put('/a', data);
      cluster.disk('node1').fill(2 ** 30);
      await pause(2000);
      cluster.host('node2').kill();
      await pause(10);
      await cluster.hdfs.setReplication('/a', 1);
      await pause(20_000);
      await cluster.expectStored('/a', data, 1);
    }),
  );

  test(
    'finds no node dead after the clock has jumped, as when a laptop wakes (HDFS-22)',
    onHdfs({ nodes: 4 }, async (cluster, pause) => {
      await cluster.stop('master');
      const environment = cluster.host('master').environment();
      let jumpMs = 0;
      const now = () => environment.clock.now() + jumpMs;
      const clock = { now, schedule: (...args) => environment.clock.schedule(...args) };
      await cluster.startNameNode({}, { ...environment, clock });
      await cluster.put('/a', data);
      await cluster.hdfs.create('/open');
      await pause(20_000);
      jumpMs = 86_400_000;
      await pause(5000);
      expect(cluster.events('datanode.dead')).toEqual([]);
      expect(cluster.events('lease.recovered')).toEqual([]);
    }),
  );
});

describe('decommissioning', () => {
  const serviceOf = async ({ hdfs }, host) =>
    (await hdfs.admin.report()).dataNodes.find((node) => node.host === host).service;

  test(
    'ends once every block is whole elsewhere, survives a restart, and can be undone (HDFS-23)',
    onHdfs({ nodes: 4, conf: small }, async (cluster, pause) => {
      await cluster.put('/a', data);
      await cluster.put('/only', data, { replication: 1 }, cluster.client({ host: 'node1' }));
      await cluster.put('/job.jar', payload(9), { replication: 10 });
      await cluster.hdfs.admin.refreshNodes(['node1']);
      expect(await serviceOf(cluster, 'node1')).toBe('decommissioning');
      await cluster.bounceNameNode();
      await pause(20_000);
      expect(await serviceOf(cluster, 'node1')).toBe('decommissioned');
      for (const { liveReplicas } of await cluster.blocksOf('/a')) expect(liveReplicas).toBe(3);
      for (const { liveReplicas } of await cluster.blocksOf('/only')) expect(liveReplicas).toBe(1);

      await cluster.hdfs.admin.refreshNodes([]);
      await pause(2000);
      await cluster.expectStored('/a', data);
      await cluster.expectStored('/only', data, 1);
    }),
  );

  test(
    'does not end while too few nodes would be left (HDFS-23)',
    onHdfs({}, async (cluster, pause) => {
      await cluster.put('/a', data);
      await cluster.hdfs.admin.refreshNodes(['node1']);
      await pause(30_000);
      expect(await serviceOf(cluster, 'node1')).toBe('decommissioning');
    }),
  );
});

describe('the balancer', () => {
  const options = { conf: small, hardware: { disk: { capacityBytes: 100_000 } } };

  test(
    'evens out the nodes without losing a byte or a rack, and runs alone (HDFS-24)',
    onHdfs({ ...options, nodes: 2 }, async (cluster, pause) => {
      const { hdfs, sim } = cluster;
      await cluster.put('/a', payload(60_000), { replication: 2 });
      for (const host of ['node3', 'node4']) {
        cluster.nodes.push(host);
        await (
          await cluster.startDataNode(host)
        ).ready;
      }
      const balancing = runBalancer(hdfs, { clock: sim.clock, threshold: 5 });
      await pause(100);
      expect(await codeOf(runBalancer(hdfs, { clock: sim.clock }))).toBe('ALREADY_BEING_CREATED');
      expect((await balancing).isBalanced).toBe(true);

      for (const { usedBytes } of (await hdfs.admin.report()).dataNodes) {
        expect(Math.abs(usedBytes - 30_000)).toBeLessThanOrEqual(5000);
      }
      await cluster.expectStored('/a', payload(60_000), 2);
      expect((await fsck(hdfs, '/')).problems['mis-replicated']).toBe(0);
      expect(await hdfs.list('/system')).toEqual([]);
    }),
  );

  test(
    'gives up when every move would lose a rack (HDFS-24)',
    onHdfs(options, async (cluster) => {
      await cluster.put('/a', payload(60_000), { replication: 2 });
      const result = await runBalancer(cluster.hdfs, { clock: cluster.sim.clock });
      expect(result.isBalanced).toBe(false);
      for (const { hosts } of await cluster.blocksOf('/a')) expect(hosts).toContain('node2');
    }),
  );
});

describe('fsck', () => {
  test(
    'counts what is there, over many pages, and leaves open files out (HDFS-25)',
    onHdfs({ conf: { ...small, 'dfs.ls.limit': '2' } }, async (cluster) => {
      const { hdfs } = cluster;
      for (const name of ['d/a', 'd/b/c', 'd/b/d', 'd/e', 'outside']) {
        await cluster.put(`/${name}`, payload(1500), { replication: name === 'd/e' ? 5 : 3 });
      }
      await hdfs.create('/d/open');
      const paths = [];
      const summary = await fsck(hdfs, '/d', { onEntry: ({ path }) => void paths.push(path) });
      expect(paths).toEqual(['/d', '/d/a', '/d/b', '/d/b/c', '/d/b/d', '/d/e']);
      expect(summary).toMatchObject({
        isHealthy: true,
        directories: 2,
        files: 4,
        openFiles: 1,
        sizeBytes: 6000,
        blocks: 8,
        replicas: 24,
        missingReplicas: 4,
        problems: { 'under-replicated': 2 },
        dataNodes: 3,
        racks: 2,
      });
      expect(await hdfs.admin.report()).toMatchObject({ blocks: 10, underReplicatedBlocks: 2 });
      expect(await hdfs.admin.metaSave()).toMatch(/^\/d\/e: blk_\d+_\d+ \(3 of 5/m);
      expect(await codeOf(fsck(hdfs, '/nowhere'))).toBe('NOT_FOUND');
    }),
  );

  test(
    'joins a file that has more blocks than one page holds',
    onHdfs({ nodes: 1 }, async (cluster) => {
      await cluster.put('/a', payload(1010), { blockSizeBytes: 1, replication: 1 });
      expect(await fsck(cluster.hdfs, '/a')).toMatchObject({ files: 1, blocks: 1010 });
      const locations = await cluster.hdfs.blockLocations('/a');
      expect(locations.map(({ offset }) => offset)).toEqual([...Array(1010).keys()]);
    }),
  );

  for (const repair of ['move', 'delete']) {
    test(
      `-${repair} removes the damaged file and no other (HDFS-25)`,
      onHdfs({ nodes: 1, conf: small }, async (cluster, pause) => {
        const { hdfs } = cluster;
        await cluster.put('/d/bad', data);
        await cluster.put('/d/good', data);
        cluster.disk('node1').flipBit((await cluster.blocksOf('/d/bad'))[3].file);
        await pause(35_000);
        expect(await fsck(hdfs, '/', { repair })).toMatchObject({
          isHealthy: false,
          damagedFiles: 1,
        });
        expect((await hdfs.list('/d')).map(({ path }) => path)).toEqual(['/d/good']);
        expect((await fsck(hdfs, '/')).isHealthy).toBe(true);
        if (repair === 'delete') return;
        expectBytes(await cluster.get('/lost+found/d/bad/0'), data.subarray(0, 3000));
        expectBytes(await cluster.get('/lost+found/d/bad/1'), data.subarray(4000));
      }),
    );
  }
});
