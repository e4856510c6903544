import { execFile } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { fileSystemSpec, fileSystemSuite, runClause } from '@howdah/conformance';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fs } from '../../cli/src/hdfs/fs/fs.js';
import { invoke, localFolder, localTree } from '../../cli/test/hdfs/support.js';
import { startWebHdfs, webHdfsFixture } from './support.js';
import { put } from '../../../test/support/cluster.js';
import { HOWDAH, workspace } from '../../../test/support/command.js';

describe('the client, against our server', () => {
  // `npm run test:seeds` gives it more inputs.
  fileSystemSuite({ test, factory: webHdfsFixture, strict: true, runs: 2, quick: true });

  test('FS-54, with its long sequences', { timeout: Infinity }, async () => {
    const clause = fileSystemSpec.clauses.find(({ id }) => id === 'FS-54');
    const outcome = await runClause(fileSystemSpec, clause, { factory: webHdfsFixture, runs: 1 });
    expect(outcome).toEqual({ status: 'passed' });
  });
});

test("the shell works on another cluster's files, with no cluster of its own", async () => {
  const other = await startWebHdfs({ conf: { 'fs.trash.interval': '60' } });
  onTestFinished(other.stop);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cwd = localFolder({ 'in/a b': 'one\n', 'in/sub/é': 'two\n' });
  const run = (...words) => invoke(fs, words, { hasCluster: false, workingDirectory: cwd });
  async function shell(...words) {
    const { code, stdout, stderr } = await run(...words);
    expect([code, stderr]).toEqual([0, '']);
    return stdout;
  }
  const uri = `webhdfs://${other.authority}/50% +`;
  expect((await run('-ls', uri)).stderr).toMatch(/howdah token.*no token for 127/);
  expect((await run('-ls', 'webhdfs:/a')).stderr).toContain('webhdfs://host:port/path');

  vi.stubEnv('HADOOP_TOKEN', other.token);
  await shell('-put', 'in', uri);
  await shell('-appendToFile', 'in/sub/é', `${uri}/a b`);
  await shell('-mv', `${uri}/a b`, `${uri}/sub`);
  await shell('-chmod', '600', `${uri}/sub/a*`);
  await shell('-chown', 'ann', `${uri}/sub/a*`);
  await shell('-setrep', '1', `${uri}/sub/a*`);
  const changed = { mode: 0o600, owner: 'ann', replication: 1 };
  expect(await other.hdfs.status('/50% +/sub/a b')).toMatchObject(changed);
  expect(await shell('-ls', `${uri}/sub`)).toContain(`${uri}/sub/é\n`);
  expect(await shell('-count', uri)).toMatch(/^ +2 +2 +12 webhdfs:/);
  expect(await shell('-df', uri)).toContain(`webhdfs://${other.authority}/`);
  await shell('-get', '-p', `${uri}/sub`, 'back');
  expect(localTree(`${cwd}/back`)).toEqual({ 'a b': 'one\ntwo\n', é: 'two\n' });
  expect(await shell('-rm', '-r', uri)).toBe(`Moved to trash: ${uri}\n`);
  expect(await other.hdfs.list('/user/owner/.Trash/Current/50% +/sub')).toHaveLength(2);
});

test("a job's task processes read and write another cluster, and its token shows nowhere", async () => {
  const other = await startWebHdfs();
  onTestFinished(other.stop);
  await put(other.hdfs, '/50% é+/in/a b', 'to be or\nnot to be\n');
  const { cwd, read } = workspace();
  const uri = `webhdfs://${other.authority}/50% é+`;
  const args = [
    HOWDAH,
    'run',
    'wordcount',
    `${uri}/in`,
    `${uri}/out`,
    '--json',
    '--trace',
    'trace',
  ];
  const env = { ...process.env, HADOOP_TOKEN: other.token };
  const { error, printed } = await new Promise((resolve) =>
    execFile(process.execPath, args, { cwd, env }, (error, ...printed) =>
      resolve({ error, printed }),
    ),
  );

  expect(error).toBeNull();
  const written = await other.hdfs.list('/50% é+/out');
  expect(written.map(({ path }) => path.split('/').at(-1))).toEqual(['_SUCCESS', 'part-r-00000']);
  expect(String(await buffer(other.hdfs.read(written[1].path)))).toBe(
    'be\t2\nnot\t1\nor\t1\nto\t2\n',
  );
  const shown = [...printed, read('trace')].join();
  expect(shown).toContain('WEBHDFS_BYTES_WRITTEN');
  expect(shown).not.toContain(other.token.slice(0, 40));
});
