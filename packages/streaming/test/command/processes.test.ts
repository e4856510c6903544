import { expect, test } from 'vitest';
import { isAlive } from '../../../../test/support/command.js';
import { allGone, course, PIDS, SPAWN } from './support.js';

const MANY_LINES = `${'x'.repeat(99)}\n`.repeat(30_000);

test('a mapper may fill stderr before it reads, and only the ends of its log are kept', async () => {
  const { stream } = course({
    in: MANY_LINES,
    'map.sh': `echo first >&2; head -c 10000000 /dev/zero | tr '\\0' e >&2; wc -l; echo last >&2`,
  });
  const { text, stderr } = await stream('-mapper', 'map.sh', '-reducer', 'NONE');
  expect(text.trim()).toBe('30000');
  const log = stderr.replace(/ map \d+% reduce \d+%\n/g, '');
  expect(log).toMatch(/first\ne+\n\[\d{7} characters are left out here.*\ne+last\n/);
  expect(stderr.length).toBeLessThan(300_000);
});

test('a mapper that closes stdin loses no output, even what it prints after it has exited', async () => {
  const { stream } = course({
    in: MANY_LINES,
    'map.sh': 'exec <&-; seq 25000; (while kill -0 $$ 2>/dev/null; do :; done; seq 25001 50000) &',
  });
  const { text } = await stream('-mapper', 'map.sh', '-reducer', 'wc -l');
  expect(text.trim()).toBe('50000');
});

test('what a script leaves running does not outlive its attempt', async () => {
  const { stream } = course({ in: 'a\n', 'map.sh': `${SPAWN} cat` });
  const { text, stderr } = await stream('-mapper', 'map.sh', '-reducer', 'NONE');
  expect(text).toBe('a\t\n');
  await allGone(PIDS.exec(stderr));
});

test('a background process that keeps the pipes open stalls no kind of script', async () => {
  const { stream } = course({
    in: 'b\na\n',
    'cat.sh': 'sleep 600 & cat',
    'partition.sh': 'sleep 600 & sed s/.*/0/',
  });
  const roles = ['-mapper', '-combiner', '-reducer'].flatMap((role) => [role, 'cat.sh']);
  const { parts } = await stream(...roles, '-partitioner', 'partition.sh', '-numReduceTasks', '2');
  expect(parts).toEqual(['a\t\nb\t\n', '']);
});

test.each([
  ['Ctrl-C', 'SIGINT', []],
  ['Ctrl-C with tasks in the same process', 'SIGINT', ['--transport', 'inproc']],
  ['the death of the TaskTracker', 'SIGKILL', []],
])('%s ends every descendant', async (_, signal, options) => {
  const { start } = course({ in: 'a\n', 'map.sh': `${SPAWN} sleep 600 | cat` });
  const run = start('streaming', '-input', 'in', '-output', 'out', '-mapper', 'map.sh', ...options);
  const pids = await run.sees(PIDS);
  expect(pids.slice(1).every(isAlive)).toBe(true);
  run.child.kill(signal);
  await run.ended;
  await allGone(pids);
});
