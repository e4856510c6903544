import { describe, expect, test } from 'vitest';
import { onHdfs, payload } from '../../../hdfs-core/test/support/cluster.js';
import { balancer } from '../../src/hdfs/admin/balancer.js';
import { dfsadmin } from '../../src/hdfs/admin/dfsadmin.js';
import { fsckTool } from '../../src/hdfs/admin/fsck.js';
import { fs } from '../../src/hdfs/fs/fs.js';
import { invoke, QUIET, sink, startShell } from './support.js';

const conf = { 'dfs.block.size': '1000' };

/** The tools on a simulated cluster. */
function toolsOf({ hdfs, sim }) {
  const runner =
    (tool) =>
    (line, options = {}) =>
      invoke(tool, line, { hdfs, clock: sim.clock, ...options });
  return {
    fs: runner(fs),
    fsck: runner(fsckTool),
    admin: runner(dfsadmin),
    balance: runner(balancer),
  };
}

describe('fsck', () => {
  test(
    "has Hadoop's layout",
    onHdfs({ conf }, async (cluster) => {
      const { fsck } = toolsOf(cluster);
      await cluster.put('/d/a', payload(1500));
      await cluster.put('/d/b', payload(600), { replication: 4 });
      await cluster.hdfs.create('/d/open');
      const { code, stdout } = await fsck('/d');
      expect(code).toBe(0);
      expect(
        stdout
          .replace(/ at .*/g, '')
          .replace(/blk_\w+/, 'BLOCK')
          .split('\n'),
      ).toEqual([
        'FSCK started by owner for path /d',
        '..',
        '/d/b:  Under replicated BLOCK. Target Replicas is 4 but found 3 replica(s).',
        'Status: HEALTHY',
        ' Total size:\t2100 B (Total open files size: 0 B)',
        ' Total dirs:\t1',
        ' Total files:\t2 (Files currently being written: 1)',
        ' Total blocks (validated):\t3 (avg. block size 700 B)',
        ' Minimally replicated blocks:\t3 (100.0 %)',
        ' Over-replicated blocks:\t0 (0.0 %)',
        ' Under-replicated blocks:\t1 (33.33 %)',
        ' Mis-replicated blocks:\t\t0 (0.0 %)',
        ' Default replication factor:\t3',
        ' Average block replication:\t3.0',
        ' Corrupt blocks:\t\t0',
        ' Missing replicas:\t\t1 (10.0 %)',
        ' Number of data-nodes:\t\t3',
        ' Number of racks:\t\t2',
        'FSCK ended',
        '',
        '',
        "The filesystem under path '/d' is HEALTHY",
        '',
      ]);
      const detailed = (await fsck('/d -files -blocks -racks -openforwrite')).stdout;
      expect(detailed).toMatch(
        /\n\/d <dir>\n\/d\/a 1500 bytes, 2 block\(s\): {2}OK\n0\. blk_\w+ len=1000 repl=3 \[.*\/rack2\/node2.*\]\n1\. /,
      );
      expect(detailed).toContain('/d/open 0 bytes, 0 block(s), OPENFORWRITE:  OK');
      expect(await fsck('/nope')).toEqual({
        code: 255,
        stdout: '',
        stderr: 'fsck: /nope does not exist.\n',
      });
    }),
  );

  test(
    'a block with no good replica fails a read, is reported, and can be salvaged',
    onHdfs({ conf }, async (cluster) => {
      const { fs, fsck } = toolsOf(cluster);
      const data = Buffer.from(payload(3000));
      await cluster.put('/a', data);
      const { file, hosts } = (await cluster.blocksOf('/a'))[1];
      for (const host of hosts) cluster.disk(host).flipBit(file, 7);

      const [good, all] = [sink(), sink()];
      expect(await fs('-cat /a', { stdout: good })).toMatchObject({
        code: 255,
        stderr: expect.stringContaining(file),
      });
      expect(good.bytes()).toEqual(data.subarray(0, 1000));
      expect(await fs('-cat -ignoreCrc /a', { stdout: all })).toEqual(QUIET);
      expect([...data.keys()].filter((at) => all.bytes()[at] !== data[at])).toEqual([1007]);
      expect((await fs('-cp /a /b')).code).toBe(255);
      expect((await fs('-ls -C /')).stdout).toBe('/a\n/user\n');

      expect(await fsck('')).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(
          new RegExp(`/a: CORRUPT block ${file}_[^]*CORRUPT FILES:\t1[^]*is CORRUPT\n$`),
        ),
      });
      expect((await fsck('-delete')).code).toBe(255);
      expect((await fsck('/ -move')).code).toBe(1);
      expect((await fs('-stat %n:%b /lost+found/a/*')).stdout).toBe('0:1000\n1:1000\n');
      expect((await fsck('/')).code).toBe(0);
    }),
  );
});

describe('dfsadmin', () => {
  test(
    '-report tells of a dead node, whose blocks fsck finds missing',
    onHdfs({ conf, hardware: { disk: { capacityBytes: 102_400 } } }, async (cluster, pause) => {
      const { admin, fsck } = toolsOf(cluster);
      await cluster.put('/a', payload(900), { replication: 1 }, cluster.client({ host: 'node1' }));
      cluster.host('node1').crash();
      await pause(30_000);
      const { stdout } = await admin('-report');
      expect(stdout).toMatch(/^Configured Capacity: 204800 \(200 KB\)\n/);
      expect(stdout).toContain('Missing blocks: 1\n');
      expect(stdout).toContain('Datanodes available: 2 (3 total, 1 dead)\n');
      expect(stdout.match(/(?<=^Name: .*\()\w+/gm)).toEqual(['node2', 'node3', 'node1']);
      expect((await fsck('/')).stdout).toContain('/a: MISSING 1 blocks of total size 900 B\n');
      expect((await admin('-metasave -')).stdout).toContain('node1');
      await fsck('/ -delete');
      expect((await fsck('/')).code).toBe(0);
    }),
  );

  test(
    'steers safe mode, for a superuser only',
    onHdfs({}, async (cluster) => {
      const { admin, fs } = toolsOf(cluster);
      expect((await admin('-saveNamespace')).code).toBe(255);
      expect((await admin('-safemode on')).stderr).toMatch(/one of enter, leave/);
      expect((await admin('-safemode enter', { hdfs: cluster.client({ user: 'bob' }) })).code).toBe(
        255,
      );
      expect((await admin('-safemode enter')).stdout).toBe('Safe mode is ON\n');
      expect((await fs('-mkdir /a')).stderr).toMatch(/safe mode/);
      expect(await admin('-saveNamespace')).toEqual(QUIET);
      const waiting = admin('-safemode wait');
      await admin('-safemode leave');
      expect(await waiting).toEqual({ ...QUIET, stdout: 'Safe mode is OFF\n' });
    }),
  );

  test(
    'sets and clears limits',
    onHdfs({}, async (cluster) => {
      const { admin, fs } = toolsOf(cluster);
      const quotas = async () => (await fs('-count -q .')).stdout.trim().split(/ +/, 4).join(' ');
      expect(await admin('-setQuota 5 .')).toEqual(QUIET);
      expect((await admin('-setSpaceQuota 50g /nope /user/*')).code).toBe(255);
      expect(await quotas()).toBe('5 4 53687091200 53687091200');
      expect((await admin('-setQuota many .')).code).toBe(255);
      await admin('-clrQuota .');
      await admin('-clrSpaceQuota .');
      expect(await quotas()).toBe('none inf none inf');
      await admin('-setBalancerBandwidth 2m');
      expect((await cluster.hdfs.admin.report()).balancerBytesPerSecond).toBe(2 ** 21);
    }),
  );
});

describe('balancer', () => {
  const options = { conf, hardware: { disk: { capacityBytes: 100_000 } } };

  test(
    'exits with 0 once the nodes are even, and not while another runs',
    onHdfs(options, async (cluster, pause) => {
      const { balance } = toolsOf(cluster);
      await cluster.put(
        '/a',
        payload(30_000),
        { replication: 1 },
        cluster.client({ host: 'node1' }),
      );
      const first = balance('-threshold 5');
      await pause(100);
      expect((await balance('')).code).toBe(255);
      expect(await first).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(
          /^Time Stamp.*\n.* 0 +0 B +[\d.]+ KB\n[^]*The cluster is balanced/,
        ),
      });
      for (const line of ['-threshold', '-threshold 0', '5'])
        expect((await balance(line)).code).toBe(251);
    }),
  );

  test(
    'fails when no block can move',
    onHdfs(options, async (cluster) => {
      await cluster.put('/a', payload(60_000), { replication: 2 });
      expect(await toolsOf(cluster).balance('')).toMatchObject({
        code: 253,
        stderr: 'balancer: No block has been moved for 5 iterations. Exiting...\n',
      });
    }),
  );
});

test('-refreshNodes warns about an unknown host, and about a decommissioning that cannot end', async () => {
  const { hdfs } = await startShell();
  async function exclude(host, conf = {}) {
    const cluster = async () => ({ hdfs, environment: { conf }, refreshNodes: async () => [host] });
    return (await invoke(dfsadmin, '-refreshNodes', { hdfs, cluster })).stderr;
  }
  expect(await exclude('nod3')).toBe(
    'refreshNodes: No DataNode is on nod3. They are on: node1, node2, node3.\n',
  );
  expect(await exclude('node3')).toMatch(/Too few DataNodes stay \(2\) for files with 3 replicas/);
  expect(await exclude('node3', { 'dfs.replication': '2' })).toBe('');
});
