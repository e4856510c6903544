import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { exampleFile } from '@howdah/jobs';
import { expect, test } from 'vitest';
import { cat, eventually, newCluster, put, takePortOf } from '../../../../test/support/cluster.js';
import { isAlive } from '../../../../test/support/command.js';

/** Starts a job whose map notes its pid, and then waits for `release`. */
async function startHeldJob(cluster) {
  const [job, pidFile, gate] = ['job.mjs', 'pid', 'gate'].map((name) => join(cluster.cwd, name));
  writeFileSync(
    job,
    `import { existsSync, writeFileSync } from 'node:fs';
    export default {
      async *map(_, line) {
        writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));
        while (!existsSync(${JSON.stringify(gate)})) await new Promise((go) => setTimeout(go, 20));
        yield [line, process.pid];
      },
    };`,
  );
  await cluster.start('--nodes', '2');
  const { hdfs, runJob } = await cluster.open();
  await put(hdfs, '/in', 'line');
  const ended = runJob({ job, input: '/in', output: '/out' });
  const pid = await eventually(() => Number(readFileSync(pidFile, 'utf8')));
  return { hdfs, ended, pid, release: () => writeFileSync(gate, '') };
}

test('a task process outlives a NameNode, and finds the next at another address', async () => {
  const cluster = newCluster();
  const { hdfs, ended, pid, release } = await startHeldJob(cluster);
  const [nameNode] = await cluster.kill('namenode');
  await takePortOf(nameNode);
  release();
  await cluster.start();
  expect((await ended).failures).toEqual([]);
  expect(await cat(hdfs, '/out/part-m-00000')).toBe(`line\t${pid}\n`);
});

test('a stop leaves no task process, and the job goes on at the next start', async () => {
  const cluster = newCluster();
  const { hdfs, ended, pid, release } = await startHeldJob(cluster);
  const { code, stderr } = await cluster.howdah('cluster', 'stop');
  expect([code, stderr, isAlive(pid)]).toEqual([0, expect.not.stringContaining('killed'), false]);
  release();
  await cluster.start();
  await ended;
  expect(await cat(hdfs, '/out/part-m-00000')).toMatch(/^line\t\d+\n$/);
});

test("a third party's transport reaches every process, after its source has gone and the folder has moved", async () => {
  const [first, moved] = [newCluster(), newCluster('moved')];
  const tcp = new URL('../../../transport-tcp/dist/index.js', import.meta.url);
  const source = join(first.cwd, 'mine.ts');
  writeFileSync(
    source,
    `import tcp from ${JSON.stringify(fileURLToPath(tcp))};
    const inner = tcp();
    const plain = (address?: string) => address && /^mine:(.*)/.exec(address)![1];
    export default () => ({
      reach: 'network',
      connect: async (address: string) => inner.connect(plain(address)),
      async listen(accept, address?: string) {
        const listener = await inner.listen(accept, plain(address));
        return { ...listener, address: 'mine:' + listener.address };
      },
    });`,
  );
  await first.start('--nodes', '1', '--transport', './mine.ts');
  await first.kill();
  rmSync(source);
  renameSync(first.directory, moved.directory);

  expect((await moved.start()).daemons[0].address).toMatch(/^mine:/);
  const { hdfs, runJob } = await moved.open();
  await put(hdfs, '/in', 'a a');
  await runJob({ job: exampleFile('wordcount'), input: '/in', output: '/out' });
  expect(await cat(hdfs, '/out/part-r-00000')).toBe('a\t2\n');
  expect(existsSync(first.directory)).toBe(false);
});
