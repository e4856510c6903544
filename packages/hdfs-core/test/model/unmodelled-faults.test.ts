/* What the model leaves out: an operator's mistakes, long absences, and exact space quotas. */
import { describe, expect, test } from 'vitest';
import { writeFile } from '../../src/common/records.js';
import { codeOf, expectBytes, failureOf, onHdfs, payload } from '../support/cluster.js';

const data = payload(3000);
const contentsOf = (disk) => disk.files().map((name) => [name, disk.contents(name)]);

async function append(cluster, path, bytes) {
  const writer = await cluster.hdfs.append(path);
  await writer.write(bytes);
  await writer.close();
}

describe('the edit log', () => {
  const leftovers = {
    'an empty segment': ['edits_1_3', 0],
    'a segment of zeros': ['edits_1_3', 4096],
    'a segment that follows an edit which a crash then undid': ['edits_2_4', 0],
  };
  for (const [what, [name, sizeBytes]] of Object.entries(leftovers)) {
    test(
      `loads again and again after a crash has left ${what}`,
      onHdfs({ nodes: 0 }, async (cluster) => {
        await cluster.hdfs.mkdirs('/a');
        cluster.host('master').crash();
        await writeFile(cluster.disk('master', 'name1').open(), name, [new Uint8Array(sizeBytes)]);
        for (let starts = 0; starts < 2; starts++) await cluster.bounceNameNode();
        expect((await cluster.hdfs.status('/a')).type).toBe('directory');
      }),
    );
  }

  test(
    'keeps its records small however many large edits wait, since a string has a limit',
    onHdfs({ nodes: 0 }, async (cluster) => {
      const { hdfs } = cluster;
      const groups = [0, 1, 2, 3].map((n) => Array.from({ length: 501 }, (_, i) => `/${n}-${i}`));
      await Promise.all(groups.flat().map(async (path) => (await hdfs.create(path)).close()));
      const disk = cluster.disk('master', 'name1');
      disk.slow(100);
      await Promise.all(groups.map(([path, ...sources]) => hdfs.concat(path, sources)));
      const records = Buffer.from(disk.contents('edits_1_2')).toString().split('"txid"');
      const concats = records.map((record) => record.split('"concat"').length - 1);
      expect(concats.filter(Boolean)).toEqual([1, 2, 1]);
    }),
  );
});

describe('a NameNode that is started from a directory that is behind', () => {
  /** Leaves `/a` in name2 alone, and restarts without it. */
  async function fallBehind(cluster, beforeRestart = async () => {}) {
    cluster.disk('master', 'name1').fail({ times: 1 });
    await cluster.put('/a', data);
    await beforeRestart();
    cluster.nameDirs = ['name1'];
    await cluster.bounceNameNode();
  }

  test(
    'does not write over the recent one when that is brought back',
    onHdfs({ nameDirs: 2 }, async (cluster) => {
      await fallBehind(cluster);
      const recent = cluster.disk('master', 'name2');
      const before = contentsOf(recent);
      cluster.nameDirs = ['name1', 'name2'];
      expect((await failureOf(cluster.bounceNameNode())).message).toMatch(
        /name2 has edits that name1 lacks/,
      );
      expect(contentsOf(recent)).toEqual(before);
      cluster.nameDirs = ['name2'];
      await cluster.bounceNameNode();
      expectBytes(await cluster.get('/a'), data);
    }),
  );

  test(
    "does not overwrite the SecondaryNameNode's newer checkpoint",
    onHdfs({ nameDirs: 2 }, async (cluster, pause) => {
      await fallBehind(cluster, async () => (await cluster.startSecondary()).checkpoint());
      const before = contentsOf(cluster.disk('secondary'));
      await pause(100);
      const { message } = await failureOf(cluster.daemons.get('secondary').checkpoint());
      expect(message).toMatch(/goes up to edit \d+, and the NameNode only to 1\b/);
      expect(contentsOf(cluster.disk('secondary'))).toEqual(before);
    }),
  );
});

describe('an imported checkpoint', () => {
  async function importCheckpoint(cluster) {
    await cluster.stop('secondary');
    cluster.host('master').crash();
    cluster.nameDirs = ['new'];
    await cluster.startNameNode({ importCheckpoint: cluster.disk('secondary').open() });
  }

  test(
    'is recent even if the cluster never runs for a whole checkpoint period',
    onHdfs({}, async (cluster, pause) => {
      await (await cluster.startSecondary()).checkpoint();
      await cluster.put('/a', data);
      await cluster.stop('secondary');
      await cluster.startSecondary();
      await pause(1000);
      await importCheckpoint(cluster);
      expectBytes(await cluster.get('/a'), data);
    }),
  );

  test(
    'deletes the blocks written since only when an administrator says so',
    onHdfs({}, async (cluster, pause) => {
      await (await cluster.startSecondary()).checkpoint();
      await cluster.put('/late', data);
      const [{ file }] = await cluster.blocksOf('/late');
      await importCheckpoint(cluster);
      for (let restarts = 0; restarts < 2; restarts++) {
        await pause(20_000);
        expect(cluster.hostsWith(file)).toEqual(cluster.nodes);
        await cluster.bounceNameNode();
      }
      await pause(5000);
      expect((await failureOf(cluster.hdfs.mkdirs('/b'))).message).toMatch(/edits are missing/);
      await cluster.hdfs.admin.safeMode('leave');
      await pause(5000);
      expect(cluster.hostsWith(file)).toEqual([]);
    }),
  );

  test(
    'issues no stamp that a DataNode that is away already has, even after a restart',
    onHdfs({ nodes: 2 }, async (cluster, pause) => {
      await cluster.put('/a', data.subarray(0, 1000));
      await (await cluster.startSecondary()).checkpoint();
      await cluster.stop('node2');
      await append(cluster, '/a', payload(2000, 'lost'));
      await cluster.stop('node1');
      await importCheckpoint(cluster);
      await cluster.bounceNameNode();
      await cluster.startDataNode('node2');
      await append(cluster, '/a', data.subarray(1000));
      await cluster.startDataNode('node1');
      await pause(20_000);
      await cluster.expectStored('/a', data, 2);
    }),
  );
});

describe('a DataNode', () => {
  test(
    'whose old report arrives after the write has ended keeps its good replica',
    onHdfs({}, async (cluster, pause) => {
      const large = payload(200_000);
      cluster.sim.network.partition('node3', 'master');
      const writer = await cluster.hdfs.create('/a');
      await writer.write(large);
      await pause(100);
      cluster.host('node2').crash();
      await writer.close();
      cluster.sim.network.heal();
      await cluster.startDataNode('node2');
      await pause(10_000);
      expect(cluster.events('replica.stale').map(({ host }) => host)).toContain('node3');
      expect(cluster.events('replica.deleted').map(({ host }) => host)).not.toContain('node3');
      await cluster.expectStored('/a', large);
    }),
  );

  test(
    'that returns after a long time does not undo or damage what changed meanwhile',
    onHdfs({}, async (cluster, pause) => {
      for (const path of ['/grown', '/gone', '/replaced']) await cluster.put(path, data);
      await cluster.stop('node1');
      await pause(60_000);
      await append(cluster, '/grown', data);
      await cluster.hdfs.delete('/gone');
      await cluster.put('/replaced', payload(10), { overwrite: true });
      await cluster.bounceNameNode();
      await cluster.startDataNode('node1');
      const local = cluster.client({ host: 'node1' });
      expectBytes(await cluster.get('/grown', {}, local), Buffer.concat([data, data]));
      await pause(30_000);
      await cluster.expectStored('/grown', Buffer.concat([data, data]));
      await cluster.expectStored('/replaced', payload(10));
      expect(cluster.disk('node1').files()).toHaveLength(5);
    }),
  );

  test(
    'that is full fails an append, and keeps the only replica as it was',
    onHdfs({ nodes: 1 }, async (cluster) => {
      await cluster.put('/a', data);
      for (const leaveBytes of [0, 10, 100]) {
        cluster.disk('node1').fill(leaveBytes);
        expect((await failureOf(append(cluster, '/a', data))).message).toMatch(/is full/);
        expectBytes(await cluster.get('/a'), data);
        cluster.disk('node1').makeRoom();
      }
      await append(cluster, '/a', data);
      expectBytes(await cluster.get('/a'), Buffer.concat([data, data]));
    }),
  );

  test(
    'that fails to read its only replica at a start serves it once the disk works again',
    onHdfs({ nodes: 1 }, async (cluster, pause) => {
      await cluster.put('/a', data);
      await cluster.stop('node1');
      cluster.disk('node1').fail({ method: 'read', file: /\.meta$/, times: 1 });
      await cluster.startDataNode('node1');
      await pause(10_000);
      expectBytes(await cluster.get('/a'), data);
    }),
  );
});

test(
  'a space quota counts the room in an open block at a rename and a change of replication too',
  onHdfs({ conf: { 'dfs.block.size': '1000', 'dfs.replication': '1' } }, async ({ hdfs }) => {
    await hdfs.mkdirs('/q');
    await hdfs.admin.setQuota('/q', { spaceQuotaBytes: 1500 });
    for (const path of ['/q/open', '/d/open']) {
      const writer = await hdfs.create(path);
      await writer.write(data.subarray(0, 10));
      await writer.sync();
    }
    expect(await codeOf(hdfs.setReplication('/q/open', 2))).toBe('SPACE_QUOTA_EXCEEDED');
    expect(await codeOf(hdfs.rename('/d/open', '/q/f'))).toBe('SPACE_QUOTA_EXCEEDED');
    expect(await codeOf(hdfs.rename('/d', '/q/d'))).toBe('SPACE_QUOTA_EXCEEDED');
    await hdfs.rename('/d/open', '/q/open', { overwrite: true });
  }),
);

test(
  'a rename leaves nothing at a path too long or too deep to be read',
  onHdfs({ nodes: 0 }, async ({ hdfs }) => {
    await hdfs.mkdirs(`/long/${'x'.repeat(7993)}`);
    await hdfs.mkdirs(`/deep${'/x'.repeat(999)}`);
    expect(await codeOf(hdfs.rename('/long', '/longer'))).toBe('INVALID_ARGUMENT');
    expect(await codeOf(hdfs.rename('/deep', '/user/d'))).toBe('INVALID_ARGUMENT');
    await hdfs.rename('/long', '/long2');
    await hdfs.rename('/deep', '/deeper');
  }),
);
