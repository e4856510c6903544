import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { conform } from '@howdah/conformance';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isAlive, workspace } from '../../../../test/support/command.js';

const root = fileURLToPath(new URL('../../../..', import.meta.url));

test("a failure quotes a daemon's own error, though no job has failed", async () => {
  const { cwd } = workspace({
    'mine.mjs': `
      import { disk } from '${pathToFileURL(join(root, 'dist/index.js'))}';
      export default async (options) => {
        const inner = await disk(options);
        const create = (name) =>
          options.location.includes('secondary') ? Promise.reject(new Error('No room.')) : inner.create(name);
        return new Proxy(inner, {
          get: (_, key) => (key === 'create' ? create : (inner[key]?.bind?.(inner) ?? inner[key])),
        });
      };`,
  });
  const module = join(cwd, 'mine.mjs');
  const [{ problem }] = await conform({ port: 'storage', module, only: 'CLUSTER-7' });
  expect(problem).toMatch(/^In the .*: secondarynamenode reports `checkpoint.failed`: .*No room\./);
});

/** Its NameNode leaves a temporary file and blocks forever, so it would never stop by itself. */
const BLOCKS_IN_A_DAEMON = `
  import { renameSync, writeFileSync } from 'node:fs';
  import { tmpdir } from 'node:os';
  import { tcp } from 'howdah';
  export default () => {
    if (!process.argv.includes('namenode')) return tcp();
    writeFileSync(tmpdir() + '/socket', '');
    writeFileSync(import.meta.dirname + '/new', String(process.pid));
    renameSync(import.meta.dirname + '/new', import.meta.dirname + '/pid');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  };`;

/** Its clock is its own, so that the test can make the deadline pass. */
const RUNNER = `
  import { clausesOf, runClause } from 'howdah/conformance';
  import factory from './mine.mjs';
  const deadlineMs = 1e9;
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (callback, ms, ...rest) => {
    if (ms === deadlineMs) process.once('SIGUSR2', () => callback());
    return setTimeout(callback, ms, ...rest);
  };
  const { spec, clause } = clausesOf('transport').find((one) => one.clause.id === 'CLUSTER-6');
  const { problem } = await runClause(spec, clause, { factory, module: './mine.mjs', deadlineMs });
  console.log(problem);`;

test.each([
  ['Ctrl-C', 'SIGINT', ''],
  [
    'the deadline',
    'SIGUSR2',
    'It hangs: the start of the cluster had not settled after 1000000 s.\n',
  ],
])(
  '%s leaves no daemon and no file, in a runner of howdah/conformance',
  async (_, signal, says) => {
    const { cwd, read, leftovers } = workspace({
      'mine.mjs': BLOCKS_IN_A_DAEMON,
      'main.mjs': RUNNER,
    });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(root, join(cwd, 'node_modules/howdah'));
    const env = { ...process.env, TMPDIR: join(cwd, '../tmp') };
    const child = spawn(process.execPath, ['main.mjs'], { cwd, env });
    onTestFinished(() => child.kill('SIGKILL'));
    let stdout = '';
    child.stdout.on('data', (text) => (stdout += text));
    const closed = once(child, 'close');

    await vi.waitUntil(() => existsSync(join(cwd, 'pid')), 100_000);
    child.kill(signal);
    await closed;
    expect(stdout).toBe(says);
    await vi.waitFor(
      () => expect([isAlive(read('pid')), leftovers()]).toEqual([false, []]),
      60_000,
    );
  },
);
