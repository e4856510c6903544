import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ClusterFolder } from '../../src/folder/cluster-folder.js';
import { cat, eventually, newCluster, put } from '../../../../test/support/cluster.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test("no command on a copy reaches the original's daemons or directories", async () => {
  const [original, copy] = [newCluster(), newCluster()];
  await ClusterFolder.openOrCreate(original.directory);
  mkdirSync(join(original.cwd, 'disk'));
  symlinkSync(join(original.cwd, 'disk'), join(original.directory, 'namenode'));
  await original.start('--nodes', '1', '-D', `fs.default.name=localhost:${await freePort()}`);
  const { hdfs } = await original.open();
  await put(hdfs, '/file', 'content');
  // GNU's cp copies the locks' sockets, and BSD's leaves them out with a warning.
  execFileSync('sh', ['-c', 'cp -a "$0" "$1" 2>/dev/null; :', original.directory, copy.directory]);

  const before = await original.daemons();
  expect((await copy.daemons()).filter(({ pid }) => pid)).toEqual([]);
  expect((await copy.howdah('fs', '-rm', '/file')).stderr).toContain('is not running');
  expect(await copy.howdah('cluster', 'stop')).toMatchObject({ code: 0, stderr: '' });
  const refusal = `the cluster in ${original.directory} still does`;
  await expect(copy.start()).rejects.toThrow(refusal);
  expect(await original.daemons()).toEqual(before);

  await original.stop();
  await expect(copy.start()).rejects.toThrow(refusal);
  expect((await copy.howdah('namenode')).stderr).toContain(refusal);

  const moved = newCluster();
  renameSync(original.directory, moved.directory);
  await moved.start();
  expect(await cat((await moved.open()).hdfs, '/file')).toBe('content');
});

test('a folder that is in use from another machine is refused, until that daemon has died', async () => {
  const cluster = newCluster();
  const first = cluster.howdah('namenode');
  onTestFinished(() => void first.child.kill('SIGKILL'));
  await eventually(async () => (await cluster.daemons())[0].state === 'running');
  // As it looks from another machine: the lock does not answer, and the record has another name.
  const path = join(cluster.directory, 'namenode/daemon.json');
  writeFileSync(
    `${path}.new`,
    JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), machine: 'lab2' }),
  );
  renameSync(`${path}.new`, path);
  for (const lock of ['.lock', 'data/.lock']) rmSync(join(path, '..', lock), { recursive: true });
  await expect(cluster.start('--nodes', '1')).rejects.toThrow('on the machine lab2');

  first.child.kill('SIGKILL');
  await first;
  await cluster.start();
});
