import { fileSystemSuite } from '@howdah/conformance';
import { connectHdfs, startDataNode, startNameNode } from '@howdah/hdfs-core';
import { createSecret, credentialsFor } from '@howdah/rpc';
import { seededRandom } from '@howdah/simulator';
import memory from '@howdah/storage-memory';
import inproc from '@howdah/transport-inproc';
import { asyncScheduler } from 'rxjs';
import { test } from 'vitest';

const random = seededRandom(1);

async function start(secret, disks) {
  const conf = { 'dfs.block.size': '5000', 'dfs.ls.limit': '7' };
  const environment = { transport: inproc(), clock: asyncScheduler, random, events() {}, conf };
  const nameNode = await startNameNode(environment, { secret, storages: [disks[0]] });
  const common = { secret, nameNode: nameNode.address };
  const dataNodes = await Promise.all(
    disks.slice(1).map((storage, i) => {
      const location = { host: `node${i + 1}`, rack: `/rack${i % 2}` };
      return startDataNode(environment, { ...common, storage, location });
    }),
  );
  await Promise.all(dataNodes.map((node) => node.ready));
  const hdfs = connectHdfs(environment, { ...common, credentials: credentialsFor(secret) });
  async function stop() {
    await hdfs.close();
    await Promise.all([nameNode, ...dataNodes].map((daemon) => daemon.stop()));
  }
  return { hdfs, stop };
}

fileSystemSuite({
  test,
  strict: true,
  async factory() {
    const secret = createSecret('owner', random);
    let disks = [memory(), memory(), memory(), memory()];
    let cluster = await start(secret, disks);
    await cluster.hdfs.delete('/user', { recursive: true });
    return {
      fileSystem: cluster.hdfs,
      root: '/',
      close: () => cluster.stop(),
      async crash() {
        disks = await Promise.all(disks.map((disk) => disk.crash()));
        await cluster.stop();
        cluster = await start(secret, disks);
        return cluster.hdfs;
      },
    };
  },
});
