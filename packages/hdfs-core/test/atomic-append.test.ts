import { describe, expect, test } from 'vitest';
import { codeOf, expectBytes, onHdfs, payload } from './support/cluster.js';

const SMALL = { conf: { 'dfs.block.size': '1024', 'dfs.write.packet.size': '512' } };
const [LOST, NEXT] = [payload(3500, 'lost'), payload(1500, 'next')];

/** All that a user can see of `/d/a`. */
async function visibleState(cluster) {
  const { hdfs } = cluster;
  const blocks = await hdfs.blockLocations('/d/a');
  return {
    status: await hdfs.status('/d/a'),
    blocks: blocks.map(({ block }) => [block.id, block.sizeBytes]),
    usage: await hdfs.contentSummary('/d'),
    text: Buffer.from(await cluster.get('/d/a')).toString('hex'),
  };
}

/** Makes `/d/a`, and has a client on the host `writer` add more than three blocks to it. */
async function begin(cluster, oldBytes = 700) {
  const old = payload(oldBytes, 'old');
  await cluster.put('/d/a', old);
  const before = await visibleState(cluster);
  const writer = await cluster.client({ host: 'writer' }).appendAtomically('/d/a');
  await writer.write(LOST);
  return { old, before, writer };
}

async function expectNextAppend(cluster, pause, old) {
  const startMs = cluster.sim.clock.now();
  const writer = await cluster.hdfs.appendAtomically('/d/a');
  await writer.write(NEXT);
  await writer.close();
  expect(cluster.sim.clock.now() - startMs).toBeLessThan(1000);
  await pause(30_000);
  await cluster.expectStored('/d/a', Buffer.concat([old, NEXT]));
}

describe('an atomic append (HDFS-12)', () => {
  test(
    'shows nothing until it is closed, and then all, in full blocks',
    onHdfs(SMALL, async (cluster) => {
      const { old, before, writer } = await begin(cluster);
      const { status, blocks, text } = before;
      const during = { status: { ...status, isOpen: true }, blocks, text };
      expect(await visibleState(cluster)).toMatchObject(during);
      await writer.close();
      await cluster.expectStored('/d/a', Buffer.concat([old, LOST]));
      expect(await cluster.blocksOf('/d/a')).toHaveLength(5);
    }),
  );

  test.each([0, 700, 1024, 1500])('that is aborted leaves a file of %i bytes as it was', (size) =>
    onHdfs(SMALL, async (cluster, pause) => {
      const { old, before, writer } = await begin(cluster, size);
      await writer.abort();
      expect(await visibleState(cluster)).toEqual(before);
      await pause(10_000);
      const files = cluster.disk('node1').files();
      const replicas = files.filter((name) => /^blk_\d+$/.test(name));
      const stored = replicas.map((name) => cluster.disk('node1').contents(name).length);
      expect(stored.reduce((sum, length) => sum + length, 0)).toBe(size);
      await expectNextAppend(cluster, pause, old);
    })(),
  );

  test(
    'that meets a quota leaves the file as it was',
    onHdfs(SMALL, async (cluster) => {
      await cluster.put('/d/a', payload(700));
      await cluster.hdfs.admin.setQuota('/d', { spaceQuotaBytes: 3 * 2048 });
      const before = await visibleState(cluster);
      const writer = await cluster.hdfs.appendAtomically('/d/a');
      expect(await codeOf(writer.write(LOST))).toBe('SPACE_QUOTA_EXCEEDED');
      expect(await visibleState(cluster)).toEqual(before);
    }),
  );

  test(
    'whose writer dies frees the file for the next at once',
    onHdfs(SMALL, async (cluster, pause) => {
      const { old } = await begin(cluster);
      cluster.host('writer').kill();
      await expectNextAppend(cluster, pause, old);
    }),
  );

  // The first restart reads the lease from the log, and the second from the image.
  test.each([0, 1, 2])(
    'whose writer dies is rolled back automatically, after %i restarts',
    (restarts) =>
      onHdfs(SMALL, async (cluster, pause) => {
        const { old, before } = await begin(cluster);
        cluster.host('writer').kill();
        for (let i = 0; i < restarts; i++) await cluster.bounceNameNode();
        expectBytes(await cluster.get('/d/a'), old);
        await pause(restarts > 0 ? 45_000 : 10_000);
        expect(await visibleState(cluster)).toEqual(before);
        await cluster.bounceNameNode();
        await pause(45_000);
        expect(await visibleState(cluster)).toEqual(before);
        await expectNextAppend(cluster, pause, old);
      })(),
  );

  test(
    'whose writer only pauses keeps the file, through restarts too',
    onHdfs(SMALL, async (cluster, pause) => {
      const { old, writer } = await begin(cluster);
      for (let i = 0; i < 2; i++) {
        await pause(300_000);
        expect(await codeOf(cluster.hdfs.appendAtomically('/d/a'))).toBe('ALREADY_BEING_CREATED');
        await cluster.bounceNameNode();
      }
      await writer.close();
      expectBytes(await cluster.get('/d/a'), Buffer.concat([old, LOST]));
    }),
  );

  test(
    'whose lease is recovered adds nothing, and is told so',
    onHdfs(SMALL, async (cluster) => {
      const { before, writer } = await begin(cluster);
      await cluster.hdfs.recoverLease('/d/a');
      expect(await codeOf(writer.close())).toBe('LEASE_EXPIRED');
      expect(await visibleState(cluster)).toEqual(before);
    }),
  );

  test(
    'that was rolled back is never served by a DataNode that missed the rollback',
    onHdfs(SMALL, async (cluster, pause) => {
      const { old, writer } = await begin(cluster);
      cluster.host('node2').crash();
      await writer.abort();
      const next = await cluster.hdfs.appendAtomically('/d/a');
      await next.write(NEXT);
      await next.close();
      await cluster.startDataNode('node2');
      const near = cluster.client({ host: 'node2' });
      expectBytes(await cluster.get('/d/a', {}, near), Buffer.concat([old, NEXT]));
      await pause(60_000);
      await cluster.expectStored('/d/a', Buffer.concat([old, NEXT]));
    }),
  );
});
