/*
 * A cluster's folder that a release has written must open in every later one. `v1/` holds its own files,
 * with a made-up key; HDFS's have their samples in `hdfs-core`. It is never changed: a new version gets a new folder.
 */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../../../test/support/command.js';
import { ClusterFolder } from '../../src/folder/cluster-folder.js';

test('a folder of version 1 opens, with its plan, its secret and its daemons', async () => {
  const { cwd } = workspace();
  cpSync(join(import.meta.dirname, 'v1'), cwd, { recursive: true });
  const folder = await ClusterFolder.openOrCreate(cwd);

  const conf = { 'dfs.replication': '2' };
  const adapters = { transport: 'tcp', storage: 'disk', scheduler: 'fifo' };
  expect(await folder.readPlan()).toMatchObject({
    conf,
    nodes: 2,
    ...adapters,
    hasNamespace: true,
  });
  expect(await folder.readSecret()).toEqual({ owner: 'root', key: Buffer.alloc(32, 0xab) });
  const daemons = await folder.found();
  expect(daemons).toMatchObject([{ role: 'datanode', host: 'node1' }]);
  expect(await daemons[0].readRecord()).toMatchObject({
    state: 'stopped',
    conf,
    rack: '/rack1',
    address: '127.0.0.1:36969',
  });
});
