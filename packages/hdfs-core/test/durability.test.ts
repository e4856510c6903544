import { describe, expect, test } from 'vitest';
import {
  codeOf,
  expectBytes,
  failureOf,
  onHdfs,
  payload,
  SimulatedHdfs,
} from './support/cluster.js';

const data = payload(3000);
const namesIn = async ({ hdfs }, path = '/') => (await hdfs.list(path)).map((entry) => entry.path);
const logOn = (disk) => disk.files().findLast((name) => name.startsWith('edits_'));

async function wipe(disk) {
  const storage = disk.open();
  for (const name of await storage.list()) await storage.delete(name);
}

describe('the edit log', () => {
  test(
    'shares syncs between clients',
    onHdfs({ nodes: 0 }, async (cluster) => {
      let syncs = 0;
      cluster.disk('master', 'name1').calls$.subscribe(({ method, moment }) => {
        if (method === 'writer.sync' && moment === 'after') syncs++;
      });
      await Promise.all(Array.from({ length: 200 }, (_, i) => cluster.hdfs.mkdirs(`/d/${i}`)));
      expect(syncs).toBeLessThan(10);
      await cluster.bounceNameNode();
      expect(await namesIn(cluster, '/d')).toHaveLength(200);
    }),
  );

  test(
    'shows no reader, and no DataNode, an edit that is not on disk (HDFS-2)',
    onHdfs({}, async (cluster, pause) => {
      await cluster.put('/a', data);
      cluster.disk('master', 'name1').slow(100_000);
      const withoutRetries = cluster.client({ conf: { 'dfs.client.namenode.patience.ms': '0' } });
      const deleting = codeOf(withoutRetries.delete('/a'));
      await pause(100);
      const reading = cluster.hdfs.status('/a');
      await pause(1000);
      cluster.disk('master', 'name1').slow(1);
      await cluster.bounceNameNode();
      expect(await deleting).toBe('CONNECTION_LOST');
      expect((await reading).sizeBytes).toBe(data.length);
      await pause(2000);
      await cluster.expectStored('/a', data);
    }),
  );

  const failures = {
    'fills up half way': (disk) => disk.fill(30),
    'cannot sync': (disk) => disk.fail({ method: 'writer.sync' }),
  };
  for (const [name, breakDisk] of Object.entries(failures)) {
    test(
      `refuses an edit permanently when its last disk ${name} (HDFS-3)`,
      onHdfs({ nodes: 0 }, async (cluster) => {
        const disk = cluster.disk('master', 'name1');
        await cluster.hdfs.mkdirs('/a');
        const before = disk.contents(logOn(disk));
        breakDisk(disk);
        expect((await failureOf(cluster.hdfs.mkdirs('/b'))).message).toMatch(/any name directory/);
        await cluster.daemons.get('master').failure;
        expect(disk.contents(logOn(disk))).toEqual(before);
        disk.makeRoom();
        disk.repair();
        await cluster.bounceNameNode();
        expect(await namesIn(cluster)).toEqual(['/a', '/user']);
      }),
    );
  }

  test(
    'drops a tail of zeros, but stops at damage in the middle and says where (HDFS-26)',
    onHdfs({ nodes: 0 }, async (cluster) => {
      const disk = cluster.disk('master', 'name1');
      await cluster.hdfs.mkdirs('/a');
      cluster.host('master').kill();
      const writer = await disk.open().append(logOn(disk));
      await writer.append(new Uint8Array(5000));
      await writer.close();
      await cluster.startNameNode();
      expect(cluster.events('editlog.tail-dropped')).toHaveLength(1);

      await cluster.hdfs.mkdirs('/b');
      const offset = disk.contents(logOn(disk)).length;
      await cluster.hdfs.mkdirs('/c');
      await cluster.stop('master');
      const files = disk.files();
      disk.flipBit(logOn(disk), offset + 20);
      const { message } = await failureOf(cluster.startNameNode());
      expect(message).toContain(`${logOn(disk)} is damaged at offset ${offset}`);
      expect(disk.files()).toEqual(files);
    }),
  );
});

describe('name directories', () => {
  const two = { nodes: 0, nameDirs: 2 };

  test(
    'survive the failure of one, which is refilled at the next start (HDFS-27)',
    onHdfs(two, async (cluster) => {
      const [first, second] = cluster.nameDirs.map((name) => cluster.disk('master', name));
      first.fail();
      await cluster.hdfs.mkdirs('/a');
      expect(cluster.events('namedir.dropped')).toMatchObject([{ directory: 'name1' }]);
      first.repair();
      await cluster.bounceNameNode();
      cluster.host('master').crash();
      await wipe(second);
      await cluster.startNameNode();
      expect(await namesIn(cluster)).toEqual(['/a', '/user']);
      expect(second.files()).toEqual(first.files());
    }),
  );

  test(
    'replace a damaged one only if they are as recent (HDFS-27)',
    onHdfs(two, async (cluster) => {
      const [first, second] = cluster.nameDirs.map((name) => cluster.disk('master', name));
      for (const path of ['/a', '/b']) await cluster.hdfs.mkdirs(path);
      first.flipBit(logOn(first), 20);
      await cluster.bounceNameNode();
      expect(await namesIn(cluster)).toEqual(['/a', '/b', '/user']);

      second.fail({ times: 1 });
      for (const path of ['/c', '/d']) await cluster.hdfs.mkdirs(path);
      first.flipBit(logOn(first), 20);
      expect(await codeOf(cluster.bounceNameNode())).toBe('CORRUPT_DATA');
    }),
  );

  test(
    'are never formatted over, whatever is left in them (HDFS-28)',
    onHdfs({ nodes: 1 }, async (cluster) => {
      const disk = cluster.disk('master', 'name1');
      expect(await codeOf(cluster.startNameNode({ address: undefined }))).toBe('STORAGE_LOCKED');
      await cluster.hdfs.mkdirs('/a');
      cluster.host('master').kill();
      await disk.open().delete(disk.files().find((name) => name.startsWith('fsimage')));
      expect((await failureOf(cluster.startNameNode())).message).toMatch(/fsimage_\* is missing/);

      await cluster.stop('node1');
      const storages = [cluster.disk('node1').open()];
      expect(await codeOf(cluster.startNameNode({ storages }))).toBe('INCOMPATIBLE_STORAGE');
    }),
  );

  test(
    'that are behind their DataNodes delete nothing until an administrator says so (HDFS-28)',
    onHdfs({ nameDirs: 2 }, async (cluster, pause) => {
      cluster.disk('master', 'name1').fail({ times: 1 });
      await cluster.put('/a', data);
      const [{ file }] = await cluster.blocksOf('/a');
      cluster.nameDirs = ['name1'];
      await cluster.bounceNameNode();
      await pause(30_000);
      expect((await cluster.hdfs.admin.safeMode('get')).reason).toMatch(/edits are missing/);
      expect(cluster.hostsWith(file)).toEqual(cluster.nodes);
    }),
  );

  test(
    'that were formatted again make DataNodes stop, and keep their blocks (HDFS-28)',
    onHdfs({ nodes: 1 }, async (cluster, pause) => {
      await cluster.put('/a', data);
      await (await cluster.startSecondary()).checkpoint();
      const [{ file }] = await cluster.blocksOf('/a');
      cluster.host('master').kill();
      await wipe(cluster.disk('master', 'name1'));
      await cluster.startNameNode();
      expect((await cluster.daemons.get('node1').failure).message).toMatch(
        /Incompatible namespaceIDs/,
      );
      expect(await codeOf(cluster.daemons.get('secondary').checkpoint())).toBe(
        'INCOMPATIBLE_STORAGE',
      );
      await pause(5000);
      expect(cluster.hostsWith(file)).toEqual(['node1']);
    }),
  );
});

describe('a restart', () => {
  async function everything({ hdfs }, path = '/') {
    const status = await hdfs.status(path);
    const below = status.type === 'directory' ? await hdfs.list(path) : [];
    return [
      status,
      await hdfs.contentSummary(path),
      status.type === 'file' && (await hdfs.blockLocations(path)).map(({ block }) => block),
      await Promise.all(below.map((child) => everything({ hdfs }, child.path))),
    ];
  }

  test(
    'keeps every attribute, from the log and from the image, and open files stay open (HDFS-1)',
    onHdfs({ conf: { 'dfs.block.size': '1000' } }, async (cluster) => {
      const { hdfs } = cluster;
      for (const name of ['50% off.txt', '50%25 off.txt', 'a,b', '\uFEFF'.repeat(99), '"\n\\']) {
        await cluster.put(`/t/${name}`, payload(1200, name), { replication: 2 });
      }
      await hdfs.concat('/t/a,b', ['/t/50% off.txt']);
      await hdfs.setOwner('/t/a,b', { owner: 'ann', group: 'labs' });
      await hdfs.setPermission('/', 0o711);
      await hdfs.setTimes('/t', { modifiedMs: 1, accessedMs: 2 });
      await hdfs.admin.setQuota('/t', { nameQuota: 99, spaceQuotaBytes: 2 ** 50 });
      const writer = await hdfs.create('/x/y/open');
      await writer.write(data.subarray(0, 1500));
      await writer.sync();
      await hdfs.rename('/x/y', '/y');

      const before = await everything(cluster);
      for (let restart = 0; restart < 2; restart++) {
        await cluster.bounceNameNode();
        expect(await everything(cluster)).toEqual(before);
      }
      await writer.write(data.subarray(1500));
      await writer.close();
      expectBytes(await cluster.get('/y/open'), data);
    }),
  );

  test(
    'applies each call once, and reports no false failure, when the answer is lost (HDFS-4)',
    onHdfs({}, async (cluster) => {
      const { hdfs, sim } = cluster;
      let hasCrashed = false;
      cluster.disk('master', 'name1').calls$.subscribe(({ method, moment }) => {
        if (method !== 'writer.sync' || moment !== 'after' || hasCrashed) return;
        hasCrashed = true;
        cluster.host('master').crash();
        const restart = () => void cluster.bounceNameNode().then(() => cluster.bounceNameNode());
        sim.clock.schedule(restart, 0);
      });
      const onceMore = (call) => ((hasCrashed = false), call());

      const writer = await onceMore(() => hdfs.create('/a'));
      await writer.write(data);
      await onceMore(() => writer.sync());
      await onceMore(() => writer.close());
      await onceMore(() => hdfs.rename('/a', '/b'));
      expectBytes(await cluster.get('/b'), data);
      expect(await onceMore(() => hdfs.delete('/b'))).toBe(true);
      expect(cluster.events('call.repeated')).toHaveLength(4);
    }),
  );

  test(
    'stays in safe mode while blocks are unreported, and says how to leave it (HDFS-29)',
    onHdfs({ nodes: 1 }, async (cluster) => {
      await cluster.put('/a', data);
      cluster.host('node1').kill();
      await cluster.bounceNameNode();
      const error = await failureOf(cluster.hdfs.mkdirs('/b'));
      expect(error.code).toBe('SAFE_MODE');
      expect(error.message).toMatch(/0 of 1 blocks.*safemode leave/);
      await cluster.startDataNode('node1');
      await cluster.hdfs.admin.safeMode('wait');
      await cluster.hdfs.mkdirs('/b');
    }),
  );

  test('works in any order, and a stop leaves no timer or connection', async () => {
    const cluster = new SimulatedHdfs({ conf: { 'fs.trash.interval': '1' } });
    await cluster.run(async () => {
      const nodes = await Promise.all(cluster.nodes.map((host) => cluster.startDataNode(host)));
      await cluster.startSecondary();
      expect(await codeOf(cluster.hdfs.status('/'))).toBe('CONNECTION_REFUSED');
      await cluster.startNameNode();
      await Promise.all(nodes.map((node) => node.ready));
      await cluster.put('/a', data);
      await (await cluster.hdfs.create('/open')).write(payload(200_000));
      await cluster.hdfs.close();
      for (const host of cluster.daemons.keys()) await cluster.stop(host);
    });
    await cluster.sim.runFor(20);
    expect(cluster.sim.clock.pendingTimers).toBe(0);
    for (const host of ['laptop', ...cluster.daemons.keys()]) {
      expect(cluster.sim.network.connections(host)).toBe(0);
    }
  });
});

describe('checkpoints', () => {
  const reasons = (cluster) =>
    cluster
      .events('checkpoint.step')
      .flatMap(({ step, reason }) => (step === 'saved' ? reason : []));

  test(
    'are made by size and by time, and empty the log',
    onHdfs(
      { nodes: 0, conf: { 'fs.checkpoint.size': '2k', 'fs.checkpoint.period': '300' } },
      async (cluster, pause) => {
        await cluster.startSecondary();
        await pause(1000);
        for (let i = 0; i < 20; i++) await cluster.hdfs.mkdirs(`/${i}`);
        await pause(60_000);
        await cluster.hdfs.mkdirs('/late');
        await pause(1_000_000);
        expect(reasons(cluster).join(' ')).toMatch(
          /^It has no copy yet. .*grown to \d+ bytes. The checkpoint period is over.$/,
        );
        expect(cluster.disk('master', 'name1').files()).toEqual(['edits_1_23', 'fsimage_1_22']);
      },
    ),
  );

  test(
    'can be made from memory, in safe mode only',
    onHdfs({ nodes: 0 }, async (cluster) => {
      const { hdfs } = cluster;
      await hdfs.mkdirs('/a');
      expect(await codeOf(hdfs.admin.saveNamespace())).toBe('SAFE_MODE');
      await hdfs.admin.safeMode('enter');
      expect(await codeOf(hdfs.mkdirs('/b'))).toBe('SAFE_MODE');
      await hdfs.admin.saveNamespace();
      expect(cluster.disk('master', 'name1').files()).toEqual(['edits_1_3', 'fsimage_1_2']);
      await cluster.bounceNameNode();
      expect(await namesIn(cluster)).toEqual(['/a', '/user']);
    }),
  );

  test(
    'are imported into empty directories only, and bytes from lost edits never come back (HDFS-30)',
    onHdfs({}, async (cluster, pause) => {
      const append = async (bytes) => {
        const writer = await cluster.hdfs.append('/a');
        await writer.write(bytes);
        await writer.close();
      };
      await cluster.put('/a', data.subarray(0, 1000));
      await (await cluster.startSecondary()).checkpoint();
      await append(payload(2000, 'lost'));
      await cluster.stop('secondary');
      await cluster.stop('node1');
      cluster.host('master').crash();

      const importCheckpoint = cluster.disk('secondary').open();
      expect(await codeOf(cluster.startNameNode({ importCheckpoint }))).toBe('ALREADY_EXISTS');
      await wipe(cluster.disk('master', 'name1'));
      await cluster.startNameNode({ importCheckpoint });
      expectBytes(await cluster.get('/a'), data.subarray(0, 1000));
      await pause(5000);
      await cluster.hdfs.admin.safeMode('leave');
      await append(data.subarray(1000));
      await cluster.startDataNode('node1');
      await pause(20_000);
      await cluster.expectStored('/a', data);
    }),
  );
});
