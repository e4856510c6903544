/* The built command on imitations of the platforms that it is not tested on. */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { allGone, course, PIDS, SPAWN } from '../../packages/streaming/test/command/support.js';
import { newCluster } from '../support/cluster.js';
import { isAlive } from '../support/command.js';

const here = (name) => join(import.meta.dirname, name);
const preload = (name) => vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(here(name))}`);

afterEach(() => void vi.unstubAllEnvs());

/** Stores a file, runs a script on it, and reads the result after a crash. */
async function useCluster(cluster) {
  writeFileSync(join(cluster.cwd, 'in'), 'a\n');
  writeFileSync(join(cluster.cwd, 'map.sh'), 'tr a b');
  // A zip file with no entries.
  writeFileSync(join(cluster.cwd, 'a.zip'), 'PK\x05\x06'.padEnd(22, '\0'));
  await cluster.start('--nodes', '1');
  const job = 'streaming -input /in -output /out -archives a.zip -file map.sh -mapper map.sh';
  for (const line of ['fs -put in /in', job]) {
    const { code, stderr } = await cluster.howdah(...line.split(' '));
    expect(code, stderr).toBe(0);
  }
  await cluster.kill();
  await cluster.start();
  expect(await cluster.howdah('fs', '-get', '/out/part-00000', 'got')).toMatchObject({ code: 0 });
  expect(readFileSync(join(cluster.cwd, 'got'), 'utf8')).toBe('b\t\n');
}

test('a cluster works on a Windows drive of WSL2, and is locked there', async () => {
  preload('windows-drive.cjs');
  const cluster = newCluster();
  const on = (...args) => cluster.howdah(...args);
  cluster.env.WINDOWS_DRIVE = cluster.cwd;
  await useCluster(cluster);
  const [entry] = readdirSync(join(cluster.directory, 'namenode/.lock'));
  expect(statSync(join(cluster.directory, 'namenode/.lock', entry)).isSocket()).toBe(false);
  expect((await on('namenode')).stderr).toContain('namenode is running already');

  const copy = join(cluster.cwd, 'copy');
  cpSync(join(cluster.directory, 'namenode'), join(copy, 'namenode'), { recursive: true });
  for (const name of ['cluster.json', 'secret']) {
    cpSync(join(cluster.directory, name), join(copy, name));
  }
  expect(await on('cluster', 'stop', '--cluster', copy)).toMatchObject({ code: 0, stderr: '' });
  expect((await cluster.status()).daemons[0].state).toBe('running');

  await cluster.stop();
  expect(readdirSync('/tmp').filter((name) => name.endsWith(entry))).toEqual([]);
});

test("under Yarn's Plug'n'Play a cluster works, and its files are really synced", async () => {
  preload('yarn.cjs');
  const cluster = newCluster();
  cluster.env.SYNCED = join(cluster.cwd, 'synced');
  await useCluster(cluster);
  const synced = readFileSync(cluster.env.SYNCED, 'utf8').split('\n').map(Number);
  const folders = (await cluster.daemons())
    .filter(({ role }) => role === 'namenode' || role === 'datanode')
    .map(({ dir }) => dir);
  const stored = folders.flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (name === '.lock' ? [] : join(folder, name))),
  );
  const unsynced = [...folders, ...stored, cluster.cwd, join(cluster.cwd, 'got')].filter(
    (path) => existsSync(path) && !synced.includes(statSync(path).ino),
  );
  expect(unsynced).toEqual([]);
});

describe.runIf(process.platform === 'linux')('where ps hides environments, as on macOS', () => {
  const hasLsof = !spawnSync('lsof', ['-v']).error;
  const orphansGoToInit = () =>
    spawnSync('sh', ['-c', 'ps -o ppid= -p $(sh -c "sleep 1 >&- & echo \\$!")'])
      .stdout.toString()
      .trim() === '1';

  function onMacOs(files) {
    const esbuild = `@esbuild/linux-${process.arch}/bin/esbuild`;
    vi.stubEnv('ESBUILD_BINARY_PATH', createRequire(import.meta.url).resolve(esbuild));
    vi.stubEnv('PATH', `${here('macos-bin')}:${process.env.PATH}`);
    preload('macos.cjs');
    return course({ in: 'a\n', ...files });
  }

  test("a script's background processes neither stall it nor outlive it", async () => {
    const { stream } = onMacOs({
      'map.sh': `sleep 600 & first=$!
        (sleep 600; :) >/dev/null & echo "pids $$ $first $!." >&2
        cat; (while kill -0 $$ 2>/dev/null; do :; done; echo late) &`,
    });
    const { text, stderr } = await stream('-mapper', 'map.sh', '-reducer', 'NONE');
    expect(text).toBe('a\t\nlate\t\n');
    await allGone(PIDS.exec(stderr));
  });

  describe.runIf(hasLsof && orphansGoToInit())('an orphan in a session of its own is ended', () => {
    test('with its attempt', async () => {
      const { stream } = onMacOs({ 'map.sh': `${SPAWN} cat` });
      await allGone(PIDS.exec((await stream('-mapper', 'map.sh', '-reducer', 'NONE')).stderr));
    });

    test.each(['SIGINT', 'SIGKILL'])('when the command gets %s', async (signal) => {
      const { start } = onMacOs({ 'map.sh': `${SPAWN} sleep 600 | cat` });
      const run = start('streaming', '-input', 'in', '-output', 'out', '-mapper', 'map.sh');
      const pids = await run.sees(PIDS);
      expect(pids.slice(1).every(isAlive)).toBe(true);
      run.child.kill(signal);
      await run.ended;
      await allGone(pids);
    });
  });
});
