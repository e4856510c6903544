import { once } from 'node:events';
import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cat, eventually, newCluster, put } from '../../../../test/support/cluster.js';

test('two first starts at once make one cluster, and a copy of it is independent', async () => {
  const original = newCluster(`it's a ${'long '.repeat(40)}name, é 100%`);
  const options = ['--nodes', '1', '-D', 'dfs.name.dir=one,two'];
  const [first, second] = await Promise.all([1, 2].map(() => original.start(...options)));
  expect(second).toEqual(first);
  await put((await original.open()).hdfs, '/file', 'content');
  await original.stop();

  const copy = newCluster();
  cpSync(original.directory, copy.directory, { recursive: true });
  rmSync(join(copy.directory, 'one'), { recursive: true });
  await original.start();
  expect((await copy.start()).daemons).toHaveLength(5);
  const [{ hdfs: ofCopy }, { hdfs: ofOriginal }] = [await copy.open(), await original.open()];
  await ofCopy.rename('/file', '/moved');
  expect([await cat(ofCopy, '/moved'), await cat(ofOriginal, '/file')]).toEqual([
    'content',
    'content',
  ]);
});

test('daemons start one by one in any order, and a lost namespace comes back from a checkpoint', async () => {
  const cluster = newCluster();
  const stateOf = async (role) => (await cluster.daemons(role))[0].state;
  const dataNode = cluster.howdah('datanode', '--rack', '/far');
  await eventually(async () => (await stateOf('datanode')) === 'joining');
  const nameNode = cluster.howdah('namenode');
  await eventually(async () => (await stateOf('datanode')) === 'running');
  const { hdfs } = await cluster.open();
  await put(hdfs, '/file', 'content');
  expect((await hdfs.admin.report()).dataNodes).toMatchObject([{ host: 'node1', rack: '/far' }]);
  const secondary = cluster.howdah('secondarynamenode');
  await eventually(async () =>
    (await cluster.events('secondarynamenode')).some(({ step }) => step === 'saved'),
  );
  await cluster.stop();
  const ends = await Promise.all([dataNode, nameNode, secondary]);
  expect(ends.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(ends[1].stderr).toContain('namenode datanode.registered host="node1"');

  rmSync(join(cluster.directory, 'namenode'), { recursive: true });
  const remedy = 'howdah namenode -importCheckpoint';
  await expect(cluster.start('--nodes', '1')).rejects.toThrow(remedy);
  expect((await cluster.daemons()).filter(({ pid }) => pid)).toEqual([]);
  expect((await cluster.daemons('namenode'))[0].failure).toContain(remedy);
  expect((await cluster.events('namenode')).at(-1).reason).toContain(remedy);

  const importing = cluster.howdah('namenode', '-importCheckpoint');
  await eventually(async () => (await stateOf('namenode')) === 'running');
  importing.child.kill('SIGINT');
  expect((await importing).code).toBe(0);
  await cluster.start();
  expect(await cat((await cluster.open()).hdfs, '/file')).toBe('content');
});

test('a start that cannot succeed says why', async () => {
  const cluster = newCluster();
  const squatter = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  const taken = `127.0.0.1:${squatter.address().port}`;
  await expect(cluster.start('--nodes', '1', '-D', `fs.default.name=${taken}`)).rejects.toThrow(
    `namenode could not start. Something already listens at ${taken}.`,
  );

  await cluster.start('-D', 'fs.defaultFS=');
  await put((await cluster.open()).hdfs, '/file', 'content');
  const [{ dir }] = await cluster.kill('datanode');
  await cluster.kill('namenode');
  rmSync(dir, { recursive: true });
  await expect(cluster.start()).rejects.toThrow(/reported 0 of 1 blocks.*-safemode leave/);
  await (await cluster.open()).hdfs.admin.safeMode('leave');
  await cluster.start();
});

test("a cluster keeps a third party's adapter, and sees it change", async () => {
  const cluster = newCluster();
  const source = (name, inProcessOf = 'jobtracker') => `export default () => {
    if (process.argv.includes('${inProcessOf}')) throw new Error('${name} is not written yet' as string);
    return { assign: () => [] };
  };`;
  const options = ['--nodes', '1', '--storage', 'memory', '--scheduler', './mine.ts'];
  // Only a factory that declares its settings is tried before the daemons start.
  const declaring = source('the first', 'start').replace('export default', 'const make =');
  writeFileSync(
    join(cluster.cwd, 'mine.ts'),
    `${declaring} make.settings = {}; export default make;`,
  );
  await expect(cluster.start(...options)).rejects.toThrow('the first is not written yet');
  expect(await cluster.daemons()).toEqual([]);

  writeFileSync(join(cluster.cwd, 'mine.ts'), source('this'));
  await expect(cluster.start(...options)).rejects.toThrow(
    'jobtracker could not start. Error: this is not written yet',
  );
  writeFileSync(join(cluster.cwd, 'mine.ts'), source('that'));
  await expect(cluster.start(...options)).rejects.toThrow('cannot change its scheduler');
  await cluster.stop();
  await expect(cluster.start('--transport', 'inproc')).rejects.toThrow('cannot leave its process');
  await cluster.start('--scheduler', 'fifo');
});

test.each([
  ['cluster start --nodes 0', '1 to 1000 nodes'],
  ['cluster start -D dfs.replication=many', 'dfs.replication must be'],
  ['datanode --rack rack1', 'Write it as /rack1'],
  ['cluster status', 'There is no cluster'],
  ['cluster stop', 'There is no cluster'],
])('%s is refused, and makes no folder', async (line, message) => {
  const { howdah, directory } = newCluster();
  const { code, stderr } = await howdah(...line.split(' '));
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(existsSync(directory)).toBe(false);
});

test('a daemon whose folder is taken away exits, since nothing could stop it', async () => {
  const cluster = newCluster();
  const running = cluster.howdah('jobtracker');
  onTestFinished(() => void running.child.kill('SIGKILL'));
  await eventually(async () => (await cluster.daemons())[0].state === 'running');
  renameSync(cluster.directory, join(cluster.cwd, 'elsewhere'));
  const { code, stderr } = await running;
  expect([code, stderr]).toEqual([1, expect.stringContaining('has been moved or removed')]);
});
