/* Directories that go from under running daemons. */
import { cpSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cat, eventually, newCluster, put } from '../../../../test/support/cluster.js';

const remove = (path) => rmSync(path, { recursive: true });
const fileIn = (dir, prefix) =>
  join(
    dir,
    readdirSync(dir).findLast((name) => name.startsWith(prefix)),
  );

async function started() {
  const cluster = newCluster();
  await cluster.start('--nodes', '1', '-D', 'dfs.replication=1');
  const { hdfs } = await cluster.open();
  await put(hdfs, '/kept', 'kept');
  const daemon = async (role) => (await cluster.daemons(role))[0];
  const until = (role, state) => eventually(async () => (await daemon(role)).state === state);
  return { cluster, hdfs, daemon, until };
}

test('a NameNode that loses its directory takes no change, until saveNamespace', async () => {
  const { cluster, hdfs, daemon, until } = await started();
  const { dir } = await daemon('namenode');
  const losses = {
    removed: () => remove(dir),
    moved: () => renameSync(dir, `${dir}.old`),
    emptied: () => (remove(dir), mkdirSync(dir)),
    'log deleted': () => remove(fileIn(dir, 'edits_')),
    'image deleted': () => remove(fileIn(dir, 'fsimage_')),
    'image cut short': () => truncateSync(fileIn(dir, 'fsimage_'), 10),
    'parent removed': () => remove(dirname(dir)),
  };
  // A checkpoint would replace the files that are about to be harmed.
  await cluster.kill('secondarynamenode');
  for (const [name, lose] of Object.entries(losses)) {
    await put(hdfs, `/${name}`, name);
    lose();
    await expect(hdfs.delete('/kept'), name).rejects.toThrow('dfsadmin -saveNamespace');
    await until('namenode', 'failed');
    expect(await cat(hdfs, '/kept')).toBe('kept');
    expect(await cluster.howdah('dfsadmin', '-saveNamespace')).toMatchObject({ code: 0 });
    await until('namenode', 'running');
  }
  await cluster.kill();
  await cluster.start();
  for (const name of ['kept', ...Object.keys(losses)])
    expect(await cat(hdfs, `/${name}`)).toBe(name);
});

test('a command that comes at once finds a NameNode whose own folder has gone', async () => {
  const { cluster, daemon } = await started();
  const { dir, pid } = await daemon('namenode');
  const lose = () => remove(dirname(dir));
  lose();
  expect(await daemon('namenode')).toMatchObject({ pid });
  lose();
  expect(await cluster.howdah('dfsadmin', '-saveNamespace')).toMatchObject({ code: 0 });
  lose();
  // It may not have noticed the loss yet, so the start may succeed. But it must start no second one.
  expect((await cluster.howdah('cluster', 'start')).stderr).not.toContain('starting namenode');
  lose();
  await cluster.stop();
  await cluster.start();
  expect(await cluster.howdah('fs', '-cat', '/kept')).toMatchObject({ stdout: 'kept' });
});

test('stop saves a namespace that only memory holds, and kills no NameNode that cannot', async () => {
  const { cluster, hdfs, daemon, until } = await started();
  const { dir, pid } = await daemon('namenode');
  remove(dir);
  writeFileSync(dir, 'in the way');
  await until('namenode', 'failed');
  expect((await cluster.howdah('cluster', 'status')).stdout).toMatch(
    /namenode .* failed[^]*-saveNamespace/,
  );
  await expect(cluster.start()).rejects.toThrow('namenode has failed');
  await expect(cluster.stop('--timeout', '3')).rejects.toThrow(`kill -9 ${pid}`);
  expect(await cat(hdfs, '/kept')).toBe('kept');

  remove(dir);
  await cluster.stop();
  await cluster.start();
  await put(hdfs, '/later', 'later');
  remove(dir);
  await cluster.stop();
  await cluster.start();
  expect([await cat(hdfs, '/kept'), await cat(hdfs, '/later')]).toEqual(['kept', 'later']);
});

test('an edit log that was replaced by a copy of itself takes no edit', async () => {
  const { cluster, hdfs, daemon } = await started();
  const { dir } = await daemon('namenode');
  await cluster.kill('secondarynamenode');
  const log = fileIn(dir, 'edits_');
  cpSync(log, `${dir}.log`);
  renameSync(`${dir}.log`, log);
  await expect(hdfs.delete('/kept')).rejects.toThrow('was replaced');
  await hdfs.admin.saveNamespace();
  expect(await cat(hdfs, '/kept')).toBe('kept');
});

test('a DataNode acknowledges no bytes in a folder that has gone, and it and a secondary end', async () => {
  const { cluster, hdfs, daemon, until } = await started();
  const file = await hdfs.create('/open');
  await file.write(Buffer.from('first'));
  await file.sync();
  for (const role of ['datanode', 'secondarynamenode']) remove((await daemon(role)).dir);
  await file.write(Buffer.from('second'));
  await expect(file.sync()).rejects.toThrow();
  for (const role of ['datanode', 'secondarynamenode']) {
    await until(role, 'dead');
    expect((await daemon(role)).failure).toMatch(/has been moved(,| or) removed/);
  }
  await cluster.start();
  await put(hdfs, '/new', 'new');
});
