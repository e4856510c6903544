import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../../../../test/support/command.js';
import { storageWith } from './candidates.js';

const root = fileURLToPath(new URL('../../../..', import.meta.url));

/** The code block of a page that opens with this file's name. */
function sample(page, name) {
  const text = readFileSync(join(root, page), 'utf8');
  return text.slice(text.indexOf(`\n// ${name}\n`)).split('```')[0];
}

async function conform(files, ...args) {
  const { howdah, leftovers } = workspace(files);
  const { code, stdout } = await howdah('conform', ...args, '--json');
  expect(leftovers()).toEqual([]);
  const { clauses } = JSON.parse(stdout);
  const failed = clauses.filter(({ status }) => status === 'failed');
  return {
    code,
    clauses,
    problems: Object.fromEntries(failed.map((one) => [one.id, one.problem])),
  };
}

test('an adapter that misbehaves in a different way in each of some clauses fails those alone', async () => {
  const deeds = {
    'STORE-1': ['await new Promise(() => {})', 'waits, and nothing is left that could settle it'],
    'STORE-2': ['process.exit(0)', 'exits with the code 0'],
    'STORE-8': ["process.kill(process.pid, 'SIGKILL')", 'is ended by SIGKILL'],
    'STORE-10': ["setTimeout(() => { throw new Error('Too late.'); }, 100)", 'Error: Too late.'],
    'STORE-11': ["Promise.reject(new Error('Unheard.'))", 'Error: Unheard.'],
    'STORE-13': ["console.log('here')", 'It prints "here" on stdout'],
    'STORE-15': ['for (const kept = []; ; ) kept.push(new Array(1e6).fill(0.5))', 'out of memory'],
    'STORE-16': [
      'for (const kept = []; ; await pause()) kept.push(Buffer.alloc(5e7, 1))',
      'out of memory',
    ],
  };
  const cases = Object.entries(deeds).map(
    ([id, [deed]]) => `if (process.argv[2].includes('"${id}"')) ${deed};`,
  );
  const members = `async create(name) {
    const pause = () => new Promise((resume) => setTimeout(resume, 10));
    console.error('Stderr is free to use.');
    ${cases.join('\n')}
    return inner.create(name);
  }`;
  const files = { 'mine.ts': storageWith(members) };
  const { code, clauses, problems } = await conform(files, 'storage', './mine.ts');
  expect(code).toBe(1);
  const expected = Object.entries(deeds).map(([id, [, says]]) => [
    id,
    expect.stringContaining(says),
  ]);
  expect(problems).toEqual(Object.fromEntries(expected));
  expect(clauses[1].stderr).toBe('Stderr is free to use.');
  expect(clauses.at(-1)).toMatchObject({ id: 'CLUSTER-7', status: 'passed' });
});

test('an adapter that hangs everywhere, with a timer running, gets a result for every clause', async () => {
  const files = { 'mine.js': 'export default () => new Promise(() => setInterval(() => {}, 50));' };
  const { clauses } = await conform(files, 'scheduler', './mine.js', '--timeout', '1');
  expect(clauses.at(-1).id).toBe('CLUSTER-8');
  // SCHED-10 gives the factory timers of its own, so there nothing keeps the process alive.
  for (const { id, problem } of clauses) {
    const end = id === 'SCHED-10' ? '(could settle it|after 1 s)' : 'after 1 s';
    expect(problem).toMatch(new RegExp(`^It (hangs|loops forever): .* ${end}\\.$`));
  }
});

test('an adapter that loops forever is stopped at the deadline', async () => {
  const files = { 'mine.js': 'export default () => { for (;;); };' };
  const { problems } = await conform(
    files,
    'transport',
    'mine.js',
    '--only',
    'NET-1',
    '--timeout',
    '2',
  );
  expect(problems['NET-1']).toMatch(/^It (loops forever|hangs): .* after 2 s\.$/);
});

test('the child-process launcher passes every clause, and skips none', async () => {
  const { code, clauses } = await conform({}, 'launcher', 'child-process');
  expect(clauses.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(code).toBe(0);
});

test('the public exports are enough to run attempts in other threads', async () => {
  const launcher = join(root, 'test/support/thread-launcher.mjs');
  const { code, problems } = await conform({}, 'launcher', launcher, '--only', 'CLUSTER-5');
  expect({ code, problems }).toEqual({ code: 0, problems: {} });
});

test("the spec's own launcher passes every clause", async () => {
  const files = { 'my-launcher.ts': sample('docs/spec/launcher.md', 'my-launcher.ts') };
  const { code, problems } = await conform(files, 'launcher', './my-launcher.ts', '--strict');
  expect({ code, problems }).toEqual({ code: 0, problems: {} });
});

test.each([
  ['transport', 'inproc', 'CLUSTER-1'],
  ['storage', 'disk', 'CLUSTER-7'],
  ['scheduler', 'fair', 'FAIR-3', '--profile', 'fair'],
  ['filesystem', 'hdfs', 'CLUSTER-4'],
  ['filesystem', 'local', 'FS-38'],
  ['launcher', 'in-process', 'LAUNCH-1'],
])('our %s %s is found by name', async (port, name, id, ...rest) => {
  const { code, clauses } = await conform({}, port, name, '--only', id, ...rest);
  expect({ code, clauses }).toMatchObject({ code: 0, clauses: [{ id, status: 'passed' }] });
});

const WRAPPER = `
  import { HowdahError, MAX_FRAME_BYTES } from '@howdah/contracts';
  import { tcp } from 'howdah';
  if (!HowdahError || !MAX_FRAME_BYTES) throw new Error('The contracts are empty.');
  export default () => tcp();`;

test.each(['./mine.ts', 'my-transport'])(
  '%s may import Howdah where it is not installed',
  async (name) => {
    const { howdah, read } = workspace({
      'mine.ts': WRAPPER,
      'node_modules/my-transport/package.json': '{ "type": "module", "exports": "./main.js" }',
      'node_modules/my-transport/main.js': WRAPPER,
      'in.txt': 'b a b\n',
    });
    expect(await howdah('conform', 'transport', name, '--only', 'NET-8')).toMatchObject({
      code: 0,
    });
    await howdah('run', 'wordcount', 'in.txt', 'out', '--transport', name);
    expect(read('out/part-r-00000')).toBe('a\t1\nb\t2\n');
  },
);

/** Runs Node in a project that has the built package installed. */
function node(files, ...args) {
  const { cwd } = workspace(files);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/howdah'));
  return spawnSync(process.execPath, args, { cwd, encoding: 'utf8', timeout: 110_000 });
}

test("the manual's suite runs from node:test through howdah/conformance, and ends by itself", () => {
  const files = {
    'mine.test.mjs': sample('docs/conformance.md', 'mine.test.mjs'),
    'mine.mjs': "export { inproc as default } from 'howdah';",
  };
  const { status, stdout } = node(files, '--test-reporter=tap', 'mine.test.mjs');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ok 8 - NET-8 .*# SKIP It needs[^]*^ok \d+ - CLUSTER-1 /m);
});

test("a launcher of one's own runs the tasks of runJob", () => {
  const program = `
    import { writeFileSync } from 'node:fs';
    import { exampleFile, inProcessDiskLauncher, runJob } from 'howdah';
    function launcher(options) {
      const inner = inProcessDiskLauncher(options);
      return { ...inner, run: (job, task, ...rest) => (console.log(task.type), inner.run(job, task, ...rest)) };
    }
    writeFileSync('in.txt', 'a\\n');
    await runJob({ job: exampleFile('wordcount'), input: 'in.txt', output: 'out', launcher });`;
  expect(node({ 'main.mjs': program }, 'main.mjs')).toMatchObject({
    status: 0,
    stdout: 'map\nreduce\n',
  });
});
