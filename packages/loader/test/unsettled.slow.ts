/* Promises that can never settle, in all the code of a user's that Howdah waits for. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newCluster, put } from '../../../test/support/cluster.js';
import { workspace } from '../../../test/support/command.js';

const NEVER = 'new Promise(() => {})';
const SLOW = 'new Promise((resolve) => setTimeout(resolve, 3000))';
const JOB = 'export default { map: (_, line) => [[line, 1]] };';
const SCHEDULER = `import { fifo } from 'howdah';`;
const RUN = 'run job.mjs in out -D mapred.map.max.attempts=1 -D mapred.reduce.max.attempts=1';
const IN_FILE = "A top-level await in the job's file never settles";
const IN_MODULE = "A top-level await in the scheduler's module never settles";

function attempt(line, job, scheduler = '') {
  const { howdah } = workspace({ in: 'a\n', 'job.mjs': job, 's.mjs': scheduler });
  return howdah(...line.split(' '));
}

test.each([
  [RUN, `await ${NEVER}; ${JOB}`, IN_FILE],
  [RUN, `setInterval(() => {}, 1000); await ${NEVER}; ${JOB}`, IN_FILE],
  [RUN, `if (process.send) await ${NEVER}; ${JOB}`, IN_FILE],
  [RUN, `export default () => ${NEVER};`, 'The function that makes the job never settles'],
  [RUN, `export default { setupMap: () => ${NEVER}, map: () => [] };`, /map task .* never settles/],
  [`${RUN} --transport inproc`, `export default { map: () => ${NEVER} };`, 'never settles'],
  [RUN, `let kept; export default { map: () => new Promise((r) => (kept = r)) };`, 'never settles'],
  [RUN, `export default { async *reduce() { await ${NEVER}; } };`, /reduce task .* never settles/],
  [
    `${RUN} -D mapred.task.timeout=2000`,
    `await new Promise((resolve) => (globalThis.kept = resolve)); ${JOB}`,
    /top-level await .* has not settled after 2 s.*mapred.task.timeout/,
  ],
  ['check job.mjs in', `await ${NEVER}; ${JOB}`, IN_FILE],
])('%s ends with the cause, for %s', async (line, job, cause) => {
  const { code, stdout, stderr } = await attempt(line, job);
  expect(stdout + stderr).toMatch(cause);
  expect(code).toBe(1);
});

test.each([
  [`${RUN} --scheduler ./s.mjs`, `await ${NEVER}; export default fifo;`, IN_MODULE],
  [
    'cluster start --cluster c --scheduler ./s.mjs',
    `await ${NEVER}; export default fifo;`,
    IN_MODULE,
  ],
  ['conform scheduler ./s.mjs', `await ${NEVER}; export default fifo;`, IN_MODULE],
  [`${RUN} --scheduler ./s.mjs`, `export default () => ${NEVER};`, 'makes the scheduler never'],
])('%s ends with the cause, for %s', async (line, scheduler, cause) => {
  const { code, stdout, stderr } = await attempt(line, JOB, `${SCHEDULER} ${scheduler}`);
  expect(stdout + stderr).toContain(cause);
  expect(code).not.toBe(0);
});

test('on a cluster too, a reduce that keeps its own resolve is seen to be stuck', async () => {
  const cluster = newCluster();
  await cluster.start('--nodes', '1');
  await put((await cluster.open()).hdfs, '/in', 'a\n');
  const job = 'let kept; export default { reduce: () => new Promise((r) => (kept = r)) };';
  writeFileSync(join(cluster.cwd, 'job.mjs'), job);
  const { stderr } = await cluster.howdah(...RUN.replace(' in ', ' /in ').split(' '));
  expect(stderr).toMatch(/reduce task .* never settles/);
});

test('what is only slow is waited for', async () => {
  const setup = 'setupMap: () => new Promise((resolve) => setTimeout(resolve, 6000))';
  const { code, stderr } = await attempt(
    `${RUN} --scheduler ./s.mjs`,
    `await ${SLOW}; export default { ${setup}, map: () => [] };`,
    `${SCHEDULER} await ${SLOW}; export default fifo;`,
  );
  expect(code, stderr).toBe(0);
});
