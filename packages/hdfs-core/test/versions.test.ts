import { keepsBytes } from '@howdah/contracts';
import { describe, expect, test } from 'vitest';
import { expectBytes, onHdfs, payload } from './support/cluster.js';

const SMALL = { nodes: 4, conf: { 'dfs.block.size': '1024', 'dfs.read.prefetch.size': '2048' } };
const [OLD, NEW] = [payload(9000, 1), payload(9000, 2)];
const versionOf = async ({ hdfs }, path = '/a') => (await hdfs.status(path)).version;

describe("a file's version", () => {
  test(
    'stays the same while its bytes do',
    onHdfs(SMALL, async (cluster, pause) => {
      const { hdfs } = cluster;
      await cluster.put('/a', OLD);
      const version = await versionOf(cluster);
      expect(version).toEqual(expect.any(String));
      await hdfs.setPermission('/a', 0o600);
      await hdfs.setReplication('/a', 4);
      await hdfs.setTimes('/a', { modifiedMs: 5 });
      await (await hdfs.append('/a')).close();
      await pause(60_000);
      await cluster.bounceNameNode();
      expect(await versionOf(cluster)).toBe(version);
      expect(await hdfs.list('/')).toContainEqual(expect.objectContaining({ path: '/a', version }));
    }),
  );

  test(
    'tells an append from a replacement of the same size and time',
    onHdfs(SMALL, async (cluster) => {
      const { hdfs } = cluster;
      await cluster.put('/a', OLD);
      const { version: first, modifiedMs } = await hdfs.status('/a');
      const writer = await hdfs.append('/a');
      await writer.write(NEW);
      await writer.close();
      const longer = await versionOf(cluster);
      expect(longer).not.toBe(first);
      expect([keepsBytes(first, longer), keepsBytes(longer, first)]).toEqual([true, false]);

      await cluster.put('/a', NEW, { overwrite: true });
      await hdfs.setTimes('/a', { modifiedMs });
      expect(keepsBytes(first, await versionOf(cluster))).toBe(false);
    }),
  );
});

describe('a read of a file that is replaced meanwhile', () => {
  async function readAround({ hdfs }, replace) {
    const chunks = [];
    for await (const chunk of hdfs.read('/a')) if (chunks.push(chunk) === 1) await replace();
    return Buffer.concat(chunks);
  }

  test(
    'goes on with the old file if that was moved away',
    onHdfs(SMALL, async (cluster) => {
      await cluster.put('/a', OLD);
      const replace = () => cluster.hdfs.rename('/a', '/b').then(() => cluster.put('/a', NEW));
      expectBytes(await readAround(cluster, replace), OLD);
    }),
  );

  test(
    'fails if the old file is gone',
    onHdfs(SMALL, async (cluster) => {
      await cluster.put('/a', OLD);
      const reading = readAround(cluster, () => cluster.put('/a', NEW, { overwrite: true }));
      await expect(reading).rejects.toThrow('/a was deleted while it was being read');
    }),
  );
});
