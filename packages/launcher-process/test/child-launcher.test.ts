import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isAlive, workspace } from '../../../test/support/command.js';
import { heapMbOf } from '../src/child/heap.js';
import { childProcessLauncher } from '../src/index.js';

const never = () => new Promise(() => {});

/** A launcher for a job on local files, map-only unless `changes` say so. It never calls a cluster. */
function launch(mapBody, changes = {}) {
  const { cwd } = workspace({ in: 'a\n' });
  const file = (name) => ({ scheme: 'file', path: join(cwd, name) });
  const launcher = childProcessLauncher({
    directory: join(cwd, 'tracker'),
    transport: 'inproc',
    nameNode: () => 'unused',
    location: { host: 'node1', rack: '/rack1' },
    credentialsOf: (user) => ({ user, key: new Uint8Array(32) }),
    events() {},
  });
  onTestFinished(() => launcher.close());
  const job = {
    id: 'job_1_0001',
    user: 'me',
    conf: {},
    bundle: { code: `return { async map(_key, _line, context) { ${mapBody}; return []; } };` },
    cache: [{ name: 'side', kind: 'file', source: file('in') }],
    output: file('out'),
    maps: 2,
    reduces: 0,
    ...changes,
  };
  const umbilical = {
    statusUpdate() {},
    report() {},
    mapCompletions: never,
    commitPending: async () => {},
  };
  function run(partition, type = 'map') {
    const attempt = `attempt_1_0001_${type[0]}_00000${partition}_0`;
    mkdirSync(join(cwd, `out/_temporary/_${attempt}`), { recursive: true });
    const split = { file: file('in'), offset: 0, sizeBytes: 2 };
    const killer = new AbortController();
    const task = { job: job.id, attempt, partition, type, split };
    onTestFinished(() => killer.abort());
    return { attempt, killer, ended: launcher.run(job, task, umbilical, killer.signal) };
  }
  return { launcher, run, output: job.output.path };
}

test('a reused process gives each attempt its cache and its own log, and keeps no stray', async () => {
  const { launcher, run } = launch(`
    const stray = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    const side = require('node:fs').readFileSync(context.cachedFile('side'), 'utf8').trim();
    for (let i = 0; i < 10_000; i++) console.log('x'.repeat(999));
    console.log(JSON.stringify([process.pid, stray.pid, side, context.partition]))`);
  const lastLines = [];
  for (const partition of [0, 1]) {
    const { attempt, ended } = run(partition);
    await ended;
    const log = await launcher.taskLog(attempt);
    expect(log.length).toBeLessThan(263_000);
    lastLines.push(JSON.parse(log.trimEnd().split('\n').at(-1)));
    await vi.waitFor(() => expect(isAlive(lastLines.at(-1)[1])).toBe(false), 20_000);
  }
  const [[pid]] = lastLines;
  expect(lastLines).toEqual([0, 1].map((partition) => [pid, expect.any(Number), 'a', partition]));
  await launcher.releaseJob('job_1_0001');
  expect(await launcher.taskLog('attempt_1_0001_m_000000_0')).toContain('xxx');
});

test.each([
  [1, {}, 'is', 200],
  [1, { 'mapreduce.reduce.memory.mb': '1000' }, 'is not', 800],
  [2, {}, 'is not', 200],
  [2, { 'mapred.reduce.slowstart.completed.maps': '1' }, 'is', 200],
])(
  "after %i maps under %j a reduce %s run in a map's process",
  async (maps, conf, verb, heapMb) => {
    const code = `return {
    setupMap: () => void (globalThis.hasMapped = true),
    setupReduce() { throw new Error(process.execArgv + (globalThis.hasMapped ? ' is' : ' is not') + ' reused'); },
  };`;
    const { run } = launch('', { conf, bundle: { code }, maps, reduces: 1 });
    await run(0).ended;
    await expect(run(0, 'reduce').ended).rejects.toThrow(`size=${heapMb} ${verb} reused`);
  },
);

test('between attempts, a process stands in a folder that exists', async () => {
  const { run, output } = launch(`
    const fs = require('node:fs');
    const look = () => fs.writeFileSync(context.output.path + '/cwd', fs.realpathSync.native('.'));
    setInterval(() => fs.existsSync(context.workDirectory) || look(), 20)`);
  await run(0).ended;
  await vi.waitFor(() => expect(readFileSync(join(output, 'cwd'), 'utf8')).toBe('/'), 20_000);
});

test("an attempt's memory includes its descendants', and a kill ends them", async () => {
  const { launcher, run } = launch(`
    const program = 'globalThis.kept = Buffer.alloc(300e6, 1); console.log(process.pid); setInterval(() => {}, 1e6)';
    require('node:child_process').spawn(process.execPath, ['-e', program], { detached: true, stdio: 'inherit', env: {} });
    await new Promise(() => {})`);
  const { attempt, killer, ended } = run(0);
  const pid = await vi.waitFor(async () => /\d+/.exec(await launcher.taskLog(attempt))[0], 60_000);
  expect((await launcher.memoryUse()).get(attempt)).toBeGreaterThan(300e6);
  killer.abort();
  await expect(ended).rejects.toThrow('killed');
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 20_000);
  expect((await launcher.memoryUse()).size).toBe(0);
});

test("the heap follows the task's memory, unless -Xmx is given", () => {
  const conf = { 'mapreduce.map.memory.mb': '1000' };
  expect([heapMbOf(conf, 'map'), heapMbOf(conf, 'reduce')]).toEqual([800, 200]);
  expect(heapMbOf({ ...conf, 'mapred.child.java.opts': '-server' }, 'map')).toBe(800);
  expect(heapMbOf({ ...conf, 'mapred.child.java.opts': '-Xmx64m' }, 'map')).toBe(64);
});
