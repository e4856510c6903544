import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { PIDS } from '../../streaming/test/command/support.js';
import { faulty, READINGS, source } from './jobs.js';
import { isAlive, workspace } from '../../../test/support/command.js';

const SUM = `{ s[$1] += $2 } END { for (k in s) print k "\\t" s[k] }`;
const MEAN = `{ s[$1] += $2; n[$1]++ } END { for (k in s) print k "\\t" s[k] / n[k] }`;
const scripts = { 'map.awk': '{ print $1 "\\t" $2 }', 'sum.awk': SUM, 'mean.awk': MEAN };
const streaming = (name) => [
  ...['check', '-input', 'in', '-mapper', 'awk -f map.awk'],
  ...['-combiner', `awk -f ${name}.awk`, '-reducer', `awk -f ${name}.awk`],
];
const resultOf = async (job, ...flags) => {
  const space = workspace({ in: READINGS, 'job.js': job });
  const { code, stdout } = await space.howdah('check', 'job.js', 'in', '--json', ...flags);
  expect(space.leftovers()).toEqual([]);
  const { passed, checks } = JSON.parse(stdout);
  expect(code).toBe(passed ? 0 : 1);
  return checks.find(({ status }) => status === 'failed');
};

test('the example of the manual prints what the manual shows', async () => {
  const page = readFileSync(new URL('../../../docs/check.md', import.meta.url), 'utf8');
  const [, job] = /```js\n\/\/ mean.js\n([^]*?)```/.exec(page);
  const [, shown] = /```text\n\$ howdah check mean.js readings.txt\n([^]*?)```/.exec(page);
  const space = workspace({ 'readings.txt': READINGS, 'mean.js': job });
  const { code, stdout } = await space.howdah(
    'check',
    'mean.js',
    'readings.txt',
    '--junit',
    'out/report.xml',
  );
  expect({ code, stdout }).toEqual({ code: 1, stdout: shown });
  expect(space.read('out/report.xml')).toMatch(
    /<testsuites tests="9" failures="1" errors="0" skipped="3">[^]*name="combiner: [^>]*>\s*<failure /,
  );
});

test('a correct job exits with 0, whatever it prints, and part of an input is reported as partial', async () => {
  const job = source(`{ map: (o, l) => (console.log(l), parse(o, l)), combine: sum, reduce: sum }`);
  const { howdah } = workspace({ in: READINGS, 'job.js': job });
  const { code, stdout } = await howdah('check', 'job.js', 'in', '--records', '5');
  expect(code).toBe(0);
  expect(stdout).toMatch(/pass {2}whole-input[^]*ONLY PART of the input: 5 record/);
  expect(stdout).not.toMatch(/oslo/);
});

test('correct scripts pass, though awk rounds their sums, and are graded', async () => {
  const files = { in: 'a 1.2345678\na 7.6543219\na 3.3333349\nb 2\n', want: 'b 2\r\na 12.222\r\n' };
  const options = ['--ignore-order', '--ignore-whitespace', '--tolerance', '0.001'];
  const space = workspace({ ...scripts, ...files });
  const { code, stdout } = await space.howdah(
    ...streaming('sum'),
    '-output',
    'out',
    '--expect',
    'want',
    ...options,
  );
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/pass {2}expected[^]*pass {2}combiner/);
  expect(space.list()).not.toContain('out');
});

test('a script that averages fails as a combiner', async () => {
  const { code, stdout } = await workspace({ ...scripts, in: 'a 1\na 2\na 6\n' }).howdah(
    ...streaming('mean'),
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL combiner[^]*"a\\t3"[^]*"a\\t3.75"/);
});

test.each([
  [
    'takes turns',
    '{ print NR % 2 }',
    1,
    /FAIL partitioner\n {2}Cause: {3}The partitioner keeps state/,
  ],
  ['picks by the key', '{ print ($1 > "m") }', 0, /pass {2}partitioner[^]*warn {2}reducers/],
])('a partitioner script that %s', async (_, script, exitCode, printed) => {
  const space = workspace({
    ...scripts,
    'part.awk': `BEGIN { ARGC = 1 } ${script}`,
    in: 'a 1\na 2\nz 6\n',
  });
  const { code, stdout } = await space.howdah(
    ...['check', '-input', 'in', '-mapper', 'awk -f map.awk', '-reducer', 'awk -f sum.awk'],
    ...['-partitioner', 'awk -f part.awk', '-numReduceTasks', '2'],
  );
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: expect.stringMatching(printed) });
});

test('a script that hangs is reported, and ended with all that it started', async () => {
  const hang = `sleep 600 & first=$!; (sleep 600 & echo "pids $$ $first $!." >&2); wait`;
  const space = workspace({ in: READINGS, 'hang.sh': hang });
  // On a busy machine, so short a time may be over before the script has started.
  for (let seconds = 2; ; seconds *= 2) {
    const { code, stdout } = await space.howdah(
      'check',
      'in',
      '-mapper',
      'sh hang.sh',
      '--timeout',
      `${seconds}`,
    );
    expect(code).toBe(1);
    expect(stdout).toMatch(/FAIL runs\n {2}Cause: {3}It (hangs|loops forever)/);
    const [, ...pids] = PIDS.exec(stdout) ?? [];
    if (pids.length > 0) return vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 20_000);
  }
});

test.each([
  ['spins', source('{ map() { for (;;); } }'), /It (loops forever|hangs)/, ['--timeout', '1']],
  ['exits', source('{ map: () => process.exit(0) }'), /ends the process[^]*the job ran on 8/, []],
  ['waits for nothing', source('{ map: () => new Promise(() => {}) }'), /It hangs/, []],
  ['throws', source(`{ map() { throw new Error('no'); } }`), /Error: no[^]*Record: "oslo 1"/, []],
  ['does not compile', 'export default {', /does not compile/, []],
  [
    'emits without end',
    source('{ *map() { for (;;) yield [1, 1]; } }'),
    /emits over/,
    ['--records', '1'],
  ],
])('a job that %s is reported', async (_, job, cause, flags) => {
  expect(await resultOf(job, ...flags)).toMatchObject({
    id: 'runs',
    cause: expect.stringMatching(cause),
  });
});

test('JSON holds the example', async () => {
  const { example } = await resultOf(source(faulty['a map that numbers its records'][0]));
  expect(example.records.count).toBe(2);
});

test.each([
  [['wordcount'], /needs at least one input\. Name a file/],
  [['pi', 'in'], /makes its own input\. Name none/],
  [['wordcount', 'nowhere'], /input file:.*nowhere does not exist/],
  [['wordcount', 'in', '--expct', 'in'], /unknown option '--expct'. Did you mean --expect/],
  [['wordcount', 'in', '--junit', 'in'], /in exists and is not a JUnit report/],
  [['wordcount', 'in', '--ignore-order'], /Name it with --expect/],
])('check %j is refused', async (args, message) => {
  const { code, stdout, stderr } = await workspace({ in: READINGS }).howdah('check', ...args);
  expect({ code, stdout, stderr }).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
