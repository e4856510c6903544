import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { isAlive, workspace } from '../../../test/support/command.js';

const text = { 'in/a.txt': 'the cat\nthe dog\n', 'in/b.txt.gz': gzipSync('the end') };
const counts = 'cat\t1\ndog\t1\nend\t1\nthe\t3\n';

describe('the examples', () => {
  test('wordcount prints progress on stderr and counters on stdout, and leaves only its output', async () => {
    const { howdah, list, read, leftovers } = workspace(text);
    const { code, stdout, stderr } = await howdah('run', 'wordcount', 'in', 'out');
    expect([code, list('out'), read('out/part-r-00000'), leftovers()]).toEqual([
      0,
      ['_SUCCESS', 'part-r-00000'],
      counts,
      [],
    ]);
    expect(stderr).toMatch(
      /^Running job: job_\d{12}_0001 \(wordcount\)\n( map \d+% reduce \d+%\n)* map 100% reduce 100%\n$/,
    );
    expect(stdout).toContain('  Map-Reduce Framework\n    COMBINE_INPUT_RECORDS=6\n');
  });

  test.each([
    ['tcp', 'memory'],
    ['inproc', 'disk'],
    ['inproc', 'memory'],
  ])('sort runs on %s and %s', async (transport, storage) => {
    const { howdah, read } = workspace({
      'in.txt': Buffer.from('b\t2\n\xe9\t3\na\t1\n', 'latin1'),
    });
    await howdah('run', 'sort', 'in.txt', 'out', '--transport', transport, '--storage', storage);
    expect(read('out/part-r-00000', 'latin1')).toBe('a\t1\nb\t2\n\xe9\t3\n');
  });

  test('an input may have braces with a slash in them', async () => {
    const { howdah, read } = workspace({ 'a/x': 'one', 'a/_x': 'hidden', 'b/c/x': 'two', d: 'no' });
    const { code, stderr } = await howdah('run', 'wordcount', '{a/*,b/c,a/x}', 'out');
    expect(code, stderr).toBe(0);
    expect(read('out/part-r-00000')).toBe('one\t1\ntwo\t1\n');
  });

  test('grep takes a glob, and gives its result as JSON and its events as a trace that is not input', async () => {
    const { howdah, read } = workspace(text);
    const { stdout } = await howdah(
      'run',
      'grep',
      'in/*',
      'out',
      '-D',
      'mapred.mapper.regex=the (.)',
      '-Dmapred.mapper.regex.group=1',
      '--json',
      '--trace',
      'in/trace',
    );
    expect(read('out/part-r-00000')).toBe('1\tc\n1\td\n1\te\n');
    expect(JSON.parse(stdout)).toMatchObject({
      state: 'SUCCEEDED',
      counters: { 'Map-Reduce Framework': { MAP_INPUT_RECORDS: 3 } },
    });
    const events = read('in/trace')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events.filter(({ type }) => type === 'job.submitted')).toMatchObject([
      { maps: 2 },
      { maps: 1 },
    ]);
  });
});

describe('a job file', () => {
  test('may be TypeScript as Windows saves it, with imports of its own and top-level await', async () => {
    const job = `\uFEFFimport { defineJob } from 'howdah';
      import { readFile } from 'node:fs/promises';
      import { sum } from './lib/sum';
      const stop: string = await readFile(new URL('stop.txt', import.meta.url), 'utf8');
      console.log('loaded');
      export default defineJob({
        map: (_offset, line) => line.split(' ').filter((word) => word !== stop).map((word) => [word, 1]),
        reduce: sum,
      });`;
    const { howdah, read } = workspace({
      ...text,
      'jobs/my job.ts': job.replaceAll('\n', '\r\n'),
      'jobs/stop.txt': 'the',
      'jobs/lib/sum.js': 'exports.sum = (key, ones) => [[key, [...ones].length]];',
    });
    const { stdout, stderr } = await howdah('run', 'jobs/my job.ts', 'in', 'out', '--json');
    expect(read('out/part-r-00000')).toBe('cat\t1\ndog\t1\nend\t1\n');
    expect([JSON.parse(stdout).name, stderr.match(/loaded/g).length]).toEqual(['my job', 4]);
  });

  test.each([
    ['nothing', '', true],
    [
      'a global',
      'globalThis.round ??= round; if (globalThis.round !== round) throw new Error("leak");',
      false,
    ],
    ['a timer', 'setInterval(() => {}, 1000);', false],
  ])(
    'with %s left behind, the jobs of a chain may share a process or not',
    async (_what, leave, isShared) => {
      const job = `const stage = (round) => ({ map(key, pids) {
        ${leave}
        return [[key, [...(round ? pids : []), process.pid]]];
      } });
      export default [0, 1, 2].map(stage);`;
      const { howdah, read } = workspace({ 'job.mjs': job, in: 'x' });
      const { stderr } = await howdah('run', 'job.mjs', 'in', 'out');
      const pids = JSON.parse(read('out/part-m-00000').split('\t')[1]);
      // Each of the two TaskTrackers has processes of its own.
      expect([pids.length, new Set(pids).size <= 2, pids.filter(isAlive)]).toEqual([
        3,
        isShared,
        [],
      ]);
      expect(stderr).not.toContain('failed');
    },
  );

  test('runs in reused child processes, each attempt with fresh state and a folder of its own', async () => {
    const job = `import { readdirSync, writeFileSync } from 'node:fs';
      let calls = 0;
      export default {
        map() {
          const found = readdirSync('.').length;
          writeFileSync('leftover', '');
          return [[[process.pid, process.cwd(), ++calls, found], null]];
        },
        reducers: 1,
      };`;
    const inputs = Array.from({ length: 9 }, (_, i) => [`in/${i}`, 'x']);
    const { start, read } = workspace({ 'job.mjs': job, ...Object.fromEntries(inputs) });
    const { child, ended } = start(
      'run',
      'job.mjs',
      'in',
      'out',
      '-D',
      'mapred.tasktracker.map.tasks.maximum=1',
    );
    await ended;
    const rows = read('out/part-r-00000')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const [pids, folders, calls, found] = [0, 1, 2, 3].map((column) => [
      ...new Set(rows.map((row) => row[column])),
    ]);
    expect(pids).not.toContain(child.pid);
    expect(pids.length).toBeLessThanOrEqual(3);
    expect(pids.filter(isAlive)).toEqual([]);
    expect([folders.length, calls, found]).toEqual([9, [1], [0]]);
  });

  test('reports progress while it holds the event loop', async () => {
    const job = `export default { map(offset, _line, context) { while (offset > 0) context.progress(); return []; } };`;
    const { start } = workspace({ 'job.js': job, 'in.txt': 'x\ny\n' });
    const { child, sees, ended } = start('run', 'job.js', 'in.txt', 'out');
    await sees(/map 50%/);
    child.kill('SIGTERM');
    expect((await ended).code).toBe(143);
  });
});

describe('a mistake', () => {
  const files = {
    ...text,
    'taken/mine': 'precious',
    'broken.ts': 'export default {\n  map( {\n};\n',
    'no-default.ts': 'export const map = () => [];',
    'no-export.js': 'function map() {}',
    'misspelt.ts': "import { textImput } from 'howdah';\nexport default { input: textImput };",
    'exits.js': "export default { map() { console.error('goodbye'); process.exit(3); } };",
    'greedy.js':
      'const kept = [];\nexport default { map() { for (;;) kept.push([kept.length]); } };',
  };

  test.each([
    ['wordcount nowhere out', /input file:.*\/nowhere does not exist/],
    ['wordcount in taken', /output file:.*\/taken already exists/],
    ['wordcount in taken/mine/out', /taken\/mine.*file/],
    ['wordcount in', /needs at least one input/],
    ['wordcount in hdfs:/out', /would be lost/],
    ['wordcont in out', /Did you mean wordcount\?/],
    ['gone.ts in out', /no job file .*gone\.ts/],
    ['broken.ts in out', /does not compile: .*broken\.ts:3:2/],
    ['no-default.ts in out', /default export/],
    ['no-export.js in out', /default export/],
    ['wordcount in taken/mine', /It is a file. Name a new folder/],
    ['misspelt.ts in out', /No matching export in "howdah" for import "textImput"/],
    ['wordcount in out --reducer 2', /unknown option '--reducer'[^]*Did you mean --reducers/],
    ['wordcount in out --reducers two', /whole number/],
    ['wordcount in out -D io.sort.bm=1', /Did you mean io.sort.mb\?/],
    ['wordcount in out -D dfs.replication=none', /dfs.replication must be/],
    ['wordcount in out --transport udp', /no transport "udp". Use tcp, inproc/],
    ['wordcount in out --trace taken/mine', /not a trace/],
    ['grep in out', /needs a pattern/],
    ['exits.js in/a.txt out -D mapred.map.max.attempts=1', /exited with code 3[^]*goodbye/],
    [
      'greedy.js in/a.txt out -D mapred.map.max.attempts=1 -D mapred.child.java.opts=-Xmx32m',
      /ran out of its 32 MiB.*-Xmx64m/,
    ],
  ])('howdah run %s says what is wrong, and changes nothing', async (line, message) => {
    const { howdah, list, read, leftovers } = workspace(files);
    const { code, stdout, stderr } = await howdah('run', ...line.split(' '));
    const summary = stderr.slice(stderr.indexOf('howdah: '));
    expect(summary).toMatch(message);
    expect(summary.split('\n').length).toBeLessThan(9);
    expect([code, stdout, list().includes('out'), read('taken/mine'), leftovers()]).toEqual([
      1,
      '',
      false,
      'precious',
      [],
    ]);
  });

  test('a job file that exits as it loads is no success', async () => {
    const { howdah } = workspace({ ...text, 'quits.mjs': 'process.exit(0);' });
    expect(await howdah('run', 'quits.mjs', 'in', 'out')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('must not call process.exit()'),
    });
  });

  test("a map that throws names the file, the offset, the record and the user's line", async () => {
    const job = `export default {
      *map(_offset: number, line: string) {
        if (line.includes('dog')) throw new TypeError('no dogs');
        yield [line, 1];
      },
    };`;
    const { howdah, cwd, list } = workspace({ ...text, 'job.ts': job });
    const { code, stderr } = await howdah('run', 'job.ts', 'in', 'out');
    const lines = stderr.trimEnd().split('\n');
    const explanation = [
      `map failed on the record at offset 8 of file:${cwd}/in/a.txt: TypeError: no dogs`,
      '  Record: "the dog"',
      `    at map (${cwd}/job.ts:3:41)`,
      "      3 | if (line.includes('dog')) throw new TypeError('no dogs');",
    ];
    expect(
      lines
        .slice(-7, -3)
        .join('\n')
        .replace(/job_\w+/, 'JOB'),
    ).toBe(`howdah: JOB failed: ${explanation.join('\n')}`);
    expect(lines.at(-3)).toMatch(/^A map task failed 4 times, last as attempt_\w+_3 on node\d\.$/);

    // The last line is a command, which fails in the same way without any task process.
    const replay = spawnSync('sh', ['-c', lines.at(-1)], { cwd, encoding: 'utf8' });
    expect([replay.status, replay.stderr]).toEqual([1, `howdah: ${explanation.join('\n')}\n`]);
    expect([code, list()]).toEqual([1, ['in', 'job.ts']]);
  });
});

describe('while a task loops forever', () => {
  const spinning = (prelude = '') => `import { spawn } from 'node:child_process';
    import { connect } from 'node:net';
    import { once } from 'node:events';
    export default {
      async *map(_offset, _line, { conf }) {
        yield ['half', 'x'.repeat(2_000_000)];
        ${prelude}
        console.error('pids', process.pid, spawn('tail', ['-f', '/dev/null']).pid);
        for (;;);
      },
    };`;

  test('Ctrl-C leaves no process, temporary folder or output', async () => {
    const { start, list, leftovers } = workspace({ 'job.js': spinning(), 'in.txt': 'x\n' });
    const { child, sees, ended } = start('run', 'job.js', 'in.txt', 'out');
    const [, ...pids] = await sees(/pids (\d+) (\d+)\n/);
    expect([list('out'), pids.filter(isAlive)]).toEqual([['_temporary'], pids]);
    child.kill('SIGINT');
    expect((await ended).code).toBe(130);
    expect([pids.filter(isAlive), leftovers(), list()]).toEqual([[], [], ['in.txt', 'job.js']]);
  });

  test('Ctrl-C ends its replay too, and the temporary folders go afterwards', async () => {
    const job = "export default { map() { console.error('spinning'); for (;;); } };";
    const { start, leftovers } = workspace({ 'job.js': job, 'in.txt': 'x\n' });
    const { child, sees, ended } = start('run', 'job.js', 'in.txt', 'out', '--replay', 'm_0');
    await sees(/spinning/);
    expect(leftovers()).not.toEqual([]);
    child.kill('SIGINT');
    await ended;
    await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);
  });

  test('Ctrl-C ends it even as its file loads', async () => {
    const { start } = workspace({ 'job.js': "console.error('spinning'); for (;;);", 'in.txt': '' });
    const { child, sees, ended } = start('run', 'job.js', 'in.txt', 'out');
    await sees(/spinning/);
    child.kill('SIGINT');
    await ended;
    expect(child.signalCode).toBe('SIGINT');
  });

  test('Ctrl-C ends a flow that loops between its jobs, and nothing stays', async () => {
    const { start, list, leftovers } = workspace({
      in: 'x\n',
      'flow.mjs': `const copy = {};
        export async function flow({ run, input }) {
          await (await run(copy, { input })).output.read();
          console.error('spinning');
          for (;;);
        }`,
    });
    const { child, sees, ended } = start('run', 'flow.mjs', 'in', 'out', '--transport', 'inproc');
    await sees(/spinning/);
    child.kill('SIGINT');
    await ended;
    expect([child.signalCode, list()]).toEqual(['SIGINT', ['flow.mjs', 'in']]);
    await expect.poll(leftovers, { timeout: 60_000 }).toEqual([]);
  });

  test('it ends when its tracker dies', async () => {
    // The task holds a socket open, whose end tells that it has died.
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const connected = once(server, 'connection');
    const job = spinning(`await once(connect(${server.address().port}, '127.0.0.1'), 'connect');`);
    const { child, sees } = workspace({ 'job.js': job, 'in.txt': 'x\n' }).start(
      'run',
      'job.js',
      'in.txt',
      'out',
    );
    await sees(/pids/);
    const [socket] = await connected;
    child.kill('SIGKILL');
    await expect(once(socket.resume(), 'close')).resolves.toBeDefined();
    server.close();
  });
});

test.each([
  ['by default', []],
  ['with its tasks inside the command', ['--transport', 'inproc']],
  ['in a replay', ['--replay', 'm_000000']],
])("a job's own code is never left to the interpreter, %s", async (_, flags) => {
  const job = `import { setFlagsFromString } from 'node:v8';
    // Without batches, V8 compiles a hot function at once and on this thread.
    setFlagsFromString('--allow-natives-syntax --no-baseline-batch-compilation');
    const isInterpreted = new Function('f', 'return %ActiveTierIsIgnition(f)');
    function heat(place) {
      const hot = new Function('n', 'return n + 1 // ' + Math.random());
      for (let i = 0; i < 300_000; i = hot(i));
      console.error(place + (isInterpreted(hot) ? ' is interpreted' : ' is compiled'));
    }
    heat('top');
    export default { map() { heat('map'); return []; } };`;
  const { howdah } = workspace({ 'job.mjs': job, 'in.txt': 'a' });
  const { stderr } = await howdah('run', 'job.mjs', 'in.txt', 'out', ...flags);
  expect(new Set(stderr.match(/\w+ is (interpreted|compiled)/g))).toEqual(
    new Set(['top is compiled', 'map is compiled']),
  );
});

test('a rejection that a flow leaves unhandled stops it, and nothing is left', async () => {
  const { howdah, list, leftovers } = workspace({
    in: 'a',
    'flow.mjs': `const copy = {};
      export async function flow({ run, input, output }) {
        await run(copy, { input, output });
        Promise.reject(new Error('nobody waits'));
        await run(copy, { input });
      }`,
  });
  const { code, stderr } = await howdah('run', 'flow.mjs', 'in', 'out', '--transport', 'inproc');
  expect(stderr).toContain('nobody waits');
  expect([code, list('.'), leftovers()]).toEqual([1, ['flow.mjs', 'in'], []]);
});
