import { execSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clausesOf, runClause } from '@howdah/conformance';
import { readAssignment } from '@howdah/course';
import { loadAdapter } from '@howdah/loader';
import { quoted } from '@howdah/processes';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../../../test/package/checkout.js';
import { workspace } from '../../../../test/support/command.js';

const solutionOf = (lab) => readFileSync(join(ROOT, `labs/${lab}/solution/${lab}.ts`), 'utf8');

/** Writes a lab around `work`, if there is any, and grades it as its handout says to. */
async function graded(lab, work, ...options) {
  const { howdah, cwd, read } = workspace(work === undefined ? {} : { [`${lab}.ts`]: work });
  await howdah('lab', lab, '.');
  const [, script] = /```sh\nnode (\S+)\n```/.exec(read('README.md'));
  return spawnSync(process.execPath, [script, ...options], { cwd, encoding: 'utf8' });
}

test.each([
  ['job', 'JOB-1', 'yours:    "ada\\t[0,0,0]"'],
  ['scheduler', 'SCHED-6', 'never finishes'],
  ['storage', 'STORE-1', 'create is not written yet'],
  ['transport', 'NET-1', 'listen is not written yet'],
])('the %s starter fails %s, with a message that says why', async (lab, id, problem) => {
  const { status, stdout, stderr } = await graded(lab, undefined, '--only', id);
  expect(stdout).toContain(problem);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(`^howdah: The lab is not done. Next is ${id}(, in "Stage 2: .*")?.\n$`),
  ]);
});

describe('the job lab', () => {
  test('is passed by its solution', async () => {
    const { status, stdout } = await graded('job', solutionOf('job'));
    expect([status, stdout.split('\n').at(-2)]).toEqual([0, '8 of 8 clauses pass.']);
  });

  test.each([
    ['JOB-3', '.sort(([a], [b]) => a - b)', '.sort()', 'expected: "ada\\t[80,3000,4]"'],
    ['JOB-4', '.increment(1)', '.increment(2)', 'BAD_LINES should be exactly 8, but is 16'],
    ['JOB-4', ' ?? [];', ';', 'is not iterable'],
    ['JOB-1', 'if (visitor)', 'if (process.exit(0))', 'exit'],
    ['JOB-6', 'combine: join,', '', 'REDUCE_INPUT_RECORDS should be at most 100, but is 3000'],
    ['JOB-7', 'Math.max(open[1], end)', 'end', 'expected: "ada\\t[0,6000,6]"'],
  ])('%s catches a solution without %s', async (id, right, wrong, problem) => {
    const work = solutionOf('job').replace(right, wrong);
    const { status, stdout } = await graded('job', work, '--only', id);
    expect([status, stdout]).toEqual([1, expect.stringContaining(problem)]);
  });
});

// The command gives each clause a process. Here they share one, which costs far less.
describe.each([
  {
    lab: 'scheduler',
    profile: 'fifo',
    last: 'CLUSTER-8',
    skipped: ['SCHED-15', 'SCHED-16', 'SCHED-22'],
  },
  {
    lab: 'storage',
    last: 'CLUSTER-7',
    skipped: [28, 29, 30, 44, 46, 47, 49, 50, 51, 52, 53, 54, 55].map(
      (number) => `STORE-${number}`,
    ),
  },
])("the $lab lab's solution", ({ lab, profile, last, skipped }) => {
  test('passes every clause', async () => {
    const { default: factory } = await import(`../../../../labs/${lab}/solution/${lab}.ts`);
    const module = join(ROOT, `labs/${lab}/solution/${lab}.ts`);
    const others = {};
    // The next test has the last one.
    for (const { spec, clause } of clausesOf(lab, profile).slice(0, -1)) {
      const outcome = await runClause(spec, clause, { factory, module });
      if (outcome.status !== 'passed') others[clause.id] = outcome.problem ?? outcome.status;
    }
    expect(others).toEqual(Object.fromEntries(skipped.map((id) => [id, 'skipped'])));
  });

  test('may skip the clauses that it skips', async () => {
    const { requires } = await readAssignment(lab);
    expect(requires.flatMap(({ mayBeSkipped }) => mayBeSkipped)).toEqual(
      expect.arrayContaining(skipped),
    );
  });

  test('is graded as done', async () => {
    const { status, stdout } = await graded(lab, solutionOf(lab), '--only', last, '--json');
    expect([status, JSON.parse(stdout).conforms]).toEqual([0, true]);
  });
});

test("the scheduler lab's solution in Python passes the clauses of FIFO", async () => {
  const module = `exec:python3 ${quoted(join(ROOT, 'labs/scheduler/solution/scheduler.py'))}`;
  const factory = await loadAdapter('scheduler', module);
  for (const { spec, clause } of clausesOf('scheduler', 'fifo')) {
    if (!clause.id.startsWith('FIFO')) continue;
    const outcome = await runClause(spec, clause, { factory, module, runs: 1 });
    expect(outcome, clause.id).toEqual({ status: 'passed' });
  }
});

// Many of its clauses wait for seconds, and the command lets them do so side by side.
test("the transport lab's solution is graded as done", { timeout: 600_000 }, async () => {
  const { status, stdout } = await graded('transport', solutionOf('transport'), '--json');
  expect(JSON.parse(stdout).clauses.filter((one) => one.status !== 'passed')).toEqual([]);
  expect(status).toBe(0);
});

test.each([
  ['job', 'visits/part-r-00000', 'ada\t[100,4800,5]\nada\t[9000,9000,1]\n'],
  ['scheduler', 'trace.html', 'its job is next'],
])("the %s handout's other commands work as they are written", async (lab, file, text) => {
  const { howdah, cwd, read } = workspace({ [`${lab}.ts`]: solutionOf(lab) });
  await howdah('lab', lab, '.');
  const [, commands] = [...read('README.md').matchAll(/```sh\n([^]+?)```/g)].at(-1);
  execSync(`set -e\n${commands}`, { cwd, stdio: 'pipe' });
  expect(read(file)).toContain(text);
});

test('leaving out a capability fails its clauses', async () => {
  const work = solutionOf('storage').replace('async crash()', 'async unused()');
  const { status, stdout } = await graded('storage', work, '--only', 'STORE-31');
  expect([status, stdout]).toEqual([1, expect.stringContaining('This lab asks for a')]);
});
