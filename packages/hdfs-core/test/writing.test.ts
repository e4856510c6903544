import { credentialsFor } from '@howdah/rpc';
import { describe, expect, test } from 'vitest';
import { connectHdfs, draftName } from '../src/index.js';
import { codeOf, expectBytes, failureOf, NAMENODE, onHdfs, payload } from './support/cluster.js';

const KIB = 1024;
const big = payload(1500 * KIB);

/** A transport that changes the first frame that it receives with `text` in it. */
function replacingText(transport, text, replacement) {
  let isDone = false;
  function change(frame) {
    const original = frame && Buffer.from(frame).toString();
    if (isDone || !original?.includes(text)) return frame;
    isDone = true;
    return new TextEncoder().encode(original.replace(text, replacement));
  }
  return {
    async connect(address) {
      const connection = await transport.connect(address);
      return {
        send: (frame) => connection.send(frame),
        receive: (maxBytes) => connection.receive(maxBytes).then(change),
        close: () => connection.close(),
      };
    },
  };
}

test(
  'write refuses anything but a Uint8Array, and the writer can still be used',
  onHdfs({}, async (cluster) => {
    const writer = await cluster.hdfs.create('/a');
    for (const data of ['text', [1, 2], 42, undefined, new ArrayBuffer(2), Uint16Array.of(300)]) {
      expect(await codeOf(writer.write(data))).toBe('INVALID_ARGUMENT');
    }
    expect((await failureOf(writer.write('text'))).message).toContain('TextEncoder');
    await writer.write(payload(5));
    await writer.close();
    await cluster.expectStored('/a', payload(5));
  }),
);

describe('a healthy pipeline', () => {
  test(
    'puts one replica by the writer and two in one other rack, and says why (HDFS-8)',
    onHdfs({ nodes: 6 }, async (cluster) => {
      const data = payload(20_000);
      await cluster.put('/a', data, { blockSizeBytes: 1000 }, cluster.client({ host: 'node3' }));
      const allocations = cluster.events('block.allocated');
      expect(allocations).toHaveLength(20);
      for (const { targets } of allocations) {
        expect(targets[0]).toEqual({
          host: 'node3',
          rack: '/rack1',
          reason: "the writer's own node",
        });
        expect(targets.map(({ rack }) => rack)).toEqual(['/rack1', '/rack2', '/rack2']);
      }
      await cluster.expectStored('/a', data);
    }),
  );

  test(
    'waits for no timer, even with more replicas asked for than there are nodes',
    onHdfs({}, async (cluster, pause) => {
      const startMs = cluster.sim.clock.now();
      await cluster.put('/job.jar', payload(100), { replication: 10 });
      await cluster.expectStored('/job.jar', payload(100));
      await cluster.hdfs.delete('/job.jar');
      await cluster.put('/other.jar', payload(100), { replication: 10 });
      expect(cluster.sim.clock.now() - startMs).toBeLessThan(300);
      await pause(100);
      expect(cluster.events('replica.deleted')).toHaveLength(3);
      const events = cluster.sim.events.length;
      await pause(120_000);
      expect(cluster.sim.events.slice(events)).toEqual([]);
    }),
  );

  test(
    'makes a fast writer wait for a slow disk (HDFS-9)',
    onHdfs({ conf: { 'dfs.write.packet.size': '64k' } }, async (cluster, pause) => {
      cluster.disk('node2').slow(10_000);
      const writer = await cluster.hdfs.create('/a');
      let writtenBytes = 0;
      const writing = (async () => {
        for (;;) await writer.write(big).then(() => (writtenBytes += big.length));
      })();
      await pause(20_000);
      expect(writtenBytes).toBeGreaterThan(0);
      expect(writtenBytes).toBeLessThan(10 * KIB * KIB);
      await writer.abort();
      expect(await codeOf(writing)).toBe('CLOSED');
    }),
  );

  test(
    'lets a writer pause for longer than any timeout or lease (HDFS-14)',
    onHdfs({ nodes: 1, conf: { 'dfs.heartbeat.interval': '60' } }, async (cluster, pause) => {
      const writer = await cluster.hdfs.create('/a');
      await writer.write(big.subarray(0, 100 * KIB));
      await pause(2 * 3_600_000);
      await writer.write(big.subarray(100 * KIB));
      await writer.close();
      expect(cluster.events('pipeline.failed')).toEqual([]);
      await cluster.expectStored('/a', big, 1);
    }),
  );
});

describe('a pipeline that loses a node', () => {
  const cases = [0, 1, 2].flatMap((position) =>
    ['kill', 'losePower', 'disk'].map((fault) => ({ position, fault })),
  );
  for (const { position, fault } of cases) {
    test(
      `drops node ${position} after ${fault}, and the block is replicated again (HDFS-10)`,
      onHdfs({ nodes: 4 }, async (cluster, pause) => {
        const writer = await cluster.hdfs.create('/a');
        await writer.write(big.subarray(0, 200 * KIB));
        await pause(100);
        const [{ hosts, generation }] = cluster.events('pipeline.opened');
        const failing = hosts[position];
        cluster.sim.network.afterBytes(100 * KIB, { to: failing }, () =>
          fault === 'disk' ? cluster.disk(failing).fill() : cluster.host(failing)[fault](),
        );
        await writer.write(big.subarray(200 * KIB));
        await writer.close();

        expect(cluster.events('pipeline.failed').map(({ host }) => host)).toEqual([failing]);
        const recovered = cluster.events('pipeline.opened')[1];
        expect(recovered.hosts).toEqual(hosts.filter((host) => host !== failing));
        expect(recovered.generation).toBeGreaterThan(generation);
        await pause(5000);
        await cluster.expectStored('/a', big);
      }),
    );
  }

  test(
    'takes a new block on other nodes if it fails before the first ack (HDFS-10)',
    onHdfs({ nodes: 4 }, async (cluster, pause) => {
      cluster.disk('node1').fail({ method: 'create' });
      await cluster.put('/a', big, {}, cluster.client({ host: 'node1' }));
      const [, second] = cluster.events('block.allocated');
      expect(second.passedOver).toMatchObject([{ host: 'node1' }]);
      await pause(1000);
      await cluster.expectStored('/a', big);
    }),
  );

  test(
    'drops a node whose ack has the wrong offset, and says so (HDFS-10)',
    onHdfs({ nodes: 4 }, async (cluster, pause) => {
      const environment = cluster.host('laptop').environment();
      const transport = replacingText(environment.transport, '{"offset":3000}', '{"offset":3001}');
      const options = { nameNode: NAMENODE, credentials: credentialsFor(cluster.secret) };
      const writer = await connectHdfs({ ...environment, transport }, options).create('/a');
      await writer.write(big.subarray(0, 1024));
      await writer.sync();
      await writer.write(big.subarray(1024, 3000));
      await writer.close();

      expect(cluster.events('pipeline.failed')).toMatchObject([
        {
          host: cluster.events('pipeline.opened')[0].hosts[0],
          reason: expect.stringMatching(/^Expected an ack for offset 3000, .* offset 3001\.$/),
        },
      ]);
      await pause(5000);
      await cluster.expectStored('/a', big.subarray(0, 3000));
    }),
  );

  test(
    'fails when no node is left, and leaves the synced bytes (HDFS-10)',
    onHdfs({ nodes: 1 }, async (cluster, pause) => {
      const writer = await cluster.hdfs.create('/a');
      await writer.write(big.subarray(0, 1000));
      await writer.sync();
      cluster.host('node1').crash();
      await writer.write(big.subarray(1000, 2000));
      expect((await failureOf(writer.close())).message).toMatch(/Cannot write \/a.*blk_/);
      await (
        await cluster.startDataNode('node1')
      ).ready;
      await pause(100);
      expect(await cluster.hdfs.status('/a')).toMatchObject({ isOpen: false, sizeBytes: 1000 });
      expectBytes(await cluster.get('/a'), big.subarray(0, 1000));
    }),
  );

  test(
    "never serves or counts the dropped node's replica, and removes it (HDFS-11)",
    onHdfs({ nodes: 4 }, async (cluster, pause) => {
      const writer = await cluster.hdfs.create('/a');
      await writer.write(big.subarray(0, 5000));
      await writer.sync();
      const [, b, c] = cluster.events('pipeline.opened')[0].hosts;
      // What C says about the old generation is held back until the write is over.
      cluster.sim.network.partition(c, 'master');
      await writer.write(big.subarray(5000, 6000));
      await writer.sync();
      cluster.host(b).crash();
      await writer.write(big.subarray(6000, 7000));
      await writer.close();
      cluster.sim.network.heal();
      await pause(5000);
      await (
        await cluster.startDataNode(b)
      ).ready;

      expect((await cluster.blocksOf('/a'))[0].hosts).not.toContain(b);
      await pause(5000);
      await cluster.expectStored('/a', big.subarray(0, 7000));
      expect(cluster.events('replica.deleted').map(({ host }) => host)).toEqual([b]);
    }),
  );

  test(
    'says why each DataNode was passed over',
    onHdfs({ nodes: 4 }, async (cluster, pause) => {
      cluster.host('node1').kill();
      cluster.disk('node2').fill(1000);
      await cluster.hdfs.admin.refreshNodes(['node3']);
      cluster.disk('node4').fail({ method: 'create' });
      await pause(20_000);
      const error = await failureOf(cluster.put('/a', big));
      expect(error.code).toBe('NO_DATANODES');
      expect(error.message).toMatch(/node1 \(\/rack1\): it is dead/);
      expect(error.message).toMatch(/node2 \(\/rack2\): it has 1000 bytes free/);
      expect(error.message).toMatch(/node3 \(\/rack1\): it is decommissioned/);
      expect(error.message).toMatch(/node4 \(\/rack2\): it failed this writer/);
    }),
  );
});

describe('sync, append and concat', () => {
  test(
    'readers see exactly what was synced, and it survives a crash of every host (HDFS-5)',
    onHdfs({}, async (cluster) => {
      const writer = await cluster.hdfs.create('/log');
      let offset = 0;
      for (const end of [1, 511, 512, 513, 700, 70_000]) {
        await writer.write(big.subarray(offset, end));
        expect(await cluster.get('/log')).toHaveLength(offset);
        await writer.sync();
        expectBytes(await cluster.get('/log'), big.subarray(0, (offset = end)));
      }
      await writer.write(big.subarray(offset));
      for (const host of ['master', ...cluster.nodes]) cluster.host(host).crash();
      await cluster.startAll();
      expectBytes(await cluster.get('/log'), big.subarray(0, 70_000));
    }),
  );

  test(
    'appends at any offset in a chunk or a block (HDFS-12)',
    onHdfs({}, async (cluster) => {
      await cluster.put('/a', new Uint8Array(0), { blockSizeBytes: 1300 });
      const other = cluster.client({ conf: { 'io.bytes.per.checksum': '7' } });
      let offset = 0;
      for (const end of [0, 1, 2, 512, 1299, 1300, 1301, 1301, 5000]) {
        const writer = await other.append('/a');
        await writer.write(big.subarray(offset, (offset = end)));
        await writer.close();
        await cluster.expectStored('/a', big.subarray(0, end));
      }
    }),
  );

  test(
    'joins files in one step, and the result can be appended to (HDFS-12)',
    onHdfs({ conf: { 'dfs.block.size': '1000' } }, async (cluster) => {
      const { hdfs } = cluster;
      await cluster.put('/d/a', big.subarray(0, 1500));
      await cluster.put('/d/b', big.subarray(1500, 1600));
      await cluster.put('/d/c', big.subarray(1600, 3700));
      await cluster.put('/e', big.subarray(0, 1));
      for (const sources of [[], ['/d/a'], ['/d/b', '/d/b'], ['/e']]) {
        expect(await codeOf(hdfs.concat('/d/a', sources))).toBe('INVALID_ARGUMENT');
      }
      await hdfs.concat('/d/a', ['/d/b', '/d/c']);
      const writer = await hdfs.append('/d/a');
      await writer.write(big.subarray(3700, 5000));
      await writer.close();
      await cluster.expectStored('/d/a', big.subarray(0, 5000));
      expect(await hdfs.contentSummary('/d')).toMatchObject({ files: 1, spaceBytes: 15_000 });
    }),
  );
});

describe('leases', () => {
  async function stalledWriter(cluster, sizeBytes, path = '/a') {
    const writer = await cluster.client({ host: 'stalled' }).create(path);
    await writer.write(big.subarray(0, sizeBytes));
    await writer.sync();
    cluster.sim.network.partition('stalled');
    return writer;
  }

  test(
    'keep a second writer out until the soft limit, and then fence the first (HDFS-13)',
    onHdfs({}, async (cluster, pause) => {
      const oldWriter = await stalledWriter(cluster, 100);
      expect(await codeOf(cluster.hdfs.append('/a'))).toBe('ALREADY_BEING_CREATED');
      const replacing = cluster.hdfs.create('/a', { overwrite: true });
      expect(await codeOf(replacing)).toBe('ALREADY_BEING_CREATED');
      await pause(62_000);
      await (await cluster.hdfs.append('/a')).close();

      cluster.sim.network.heal();
      expect(await codeOf(oldWriter.write(big.subarray(100, 200)))).toBe('LEASE_EXPIRED');
      expect(await codeOf(oldWriter.sync())).toBe('LEASE_EXPIRED');
      await cluster.expectStored('/a', big.subarray(0, 100));
    }),
  );

  test(
    "refuse the old writer's sync even before it knows (HDFS-13)",
    onHdfs({}, async (cluster) => {
      const oldWriter = await stalledWriter(cluster, 100);
      await cluster.hdfs.recoverLease('/a');
      cluster.sim.network.heal();
      await oldWriter.write(big.subarray(100, 200));
      expect(await codeOf(oldWriter.sync())).toBe('LEASE_EXPIRED');
      await cluster.expectStored('/a', big.subarray(0, 100));
    }),
  );

  test(
    "never let the old writer's bytes be mistaken for the next writer's (HDFS-13)",
    onHdfs({}, async (cluster, pause) => {
      const oldWriter = await stalledWriter(cluster, 100);
      cluster.sim.network.heal();
      await oldWriter.write(payload(100 * KIB, 'never committed'));
      await pause(100);
      await cluster.stop('node1');
      await cluster.hdfs.recoverLease('/a');
      const writer = await cluster.hdfs.append('/a');
      await writer.write(big.subarray(100, 300));
      await writer.close();
      await (
        await cluster.startDataNode('node1')
      ).ready;
      await pause(1000);
      await cluster.expectStored('/a', big.subarray(0, 300));
    }),
  );

  test(
    'close a file by themselves after an hour, and delete a draft (HDFS-14)',
    onHdfs({ conf: { 'dfs.heartbeat.interval': '30' } }, async (cluster, pause) => {
      const draft = `/${draftName(payload)}`;
      await stalledWriter(cluster, 100, draft);
      cluster.sim.network.heal();
      await stalledWriter(cluster, 100);
      await pause(3_590_000);
      expect((await cluster.hdfs.status('/a')).isOpen).toBe(true);
      expect((await cluster.hdfs.status(draft)).isOpen).toBe(true);
      await pause(20_000);
      expect(await cluster.hdfs.status('/a')).toMatchObject({ isOpen: false, sizeBytes: 100 });
      expect(await codeOf(cluster.hdfs.status(draft))).toBe('NOT_FOUND');
    }),
  );

  // The first restart reads the lease from the log, and the second from the image.
  test.each([0, 1, 2])(
    "keep a finished file with a draft's name when an append is given up, after %i restarts (HDFS-14)",
    (restarts) =>
      onHdfs({}, async (cluster, pause) => {
        const path = `/${draftName(payload)}`;
        await cluster.put(path, big.subarray(0, 100));
        const writer = await cluster.hdfs.append(path);
        for (let i = 0; i < restarts; i++) await cluster.bounceNameNode();
        await pause(30_000);
        await cluster.hdfs.status(path);
        await writer.abort();
        expect(await cluster.hdfs.status(path)).toMatchObject({ isOpen: false, sizeBytes: 100 });
      })(),
  );

  test(
    'keep every synced byte though one replica comes back shorter (HDFS-14)',
    onHdfs({}, async (cluster, pause) => {
      await stalledWriter(cluster, 4096);
      const [{ file }] = await cluster.blocksOf('/a');
      cluster.host('node2').crash();
      await cluster.disk('node2').open().truncate(file, 1024);
      await (
        await cluster.startDataNode('node2')
      ).ready;
      await cluster.hdfs.recoverLease('/a');
      await pause(1000);
      await cluster.expectStored('/a', big.subarray(0, 4096));
    }),
  );

  test(
    'follow a file that is renamed, and end with one that is deleted',
    onHdfs({}, async (cluster) => {
      const { hdfs } = cluster;
      const [moved, deleted] = [await hdfs.create('/d/a'), await hdfs.create('/b')];
      await hdfs.rename('/d', '/e');
      await hdfs.delete('/b');
      await cluster.put('/b', payload(5));
      for (const writer of [moved, deleted]) await writer.write(payload(9));
      await moved.close();
      expect(await codeOf(deleted.close())).toBe('LEASE_EXPIRED');
      await cluster.expectStored('/e/a', payload(9));
      await cluster.expectStored('/b', payload(5));
    }),
  );
});
