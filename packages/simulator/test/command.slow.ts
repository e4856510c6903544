import { expect, test } from 'vitest';
import { planOf } from '@howdah/simulator';
import { workspace } from '../../../test/support/command.js';

const seeds = Array.from({ length: 100 }, (_, i) => i + 1);
const withJobs = String(seeds.find((seed) => planOf(seed).jobs.length > 0));

/** Frequent paths that are recognised by the text of a reason, which a rewording would hide. */
const MATCHED_BY_TEXT = [
  'a NameNode restarts from its image and log',
  'a writer that gives up leaves its synced bytes',
  'a block with one replica left is copied',
  'an excess replica is deleted',
  'a returning node deletes a replica that no file has',
  'the balancer moves a replica',
  'a checkpoint replaces lost name directories',
  'a tracker that was declared lost drops its work',
  'a silent tracker is lost',
  'a tracker that restarted is lost',
  'map output that cannot be copied is made again',
  'damaged map output is refused',
  'a job starts over after a restart',
];

test('a short campaign is clean, and reaches most recovery paths (HDFS-6, MR-27)', async () => {
  const options = ['--runs', '120', '--timeout', '600', '--json'];
  const { code, stdout } = await workspace().howdah('sim', ...options);
  const { runs, failures, paths } = JSON.parse(stdout);
  expect({ code, runs, failures }).toEqual({ code: 0, runs: 120, failures: [] });
  const reached = paths.filter(({ times }) => times > 0).map(({ name }) => name);
  expect(reached.length / paths.length).toBeGreaterThan(0.8);
  expect(reached).toEqual(expect.arrayContaining(MATCHED_BY_TEXT));
}, 600_000);

test('the report is the same on any number of threads', async () => {
  const { howdah } = workspace();
  const [one, two] = await Promise.all(
    ['1', '2'].map((threads) => howdah('sim', '--runs', '3', '--threads', threads)),
  );
  expect(one.stdout).toMatch(/^Clause +Recovery path[^]*\n3 runs: .* Clean\.\n$/);
  expect(two).toEqual(one);
});

test('a seed gives the same trace, byte for byte, in any process', async () => {
  const places = [workspace(), workspace()];
  await Promise.all(places.map(({ howdah }) => howdah('sim', '--seed', withJobs, '--trace', 't')));
  const [first, second] = places.map(({ read }) => read('t'));
  expect(first).toMatch(/^\{"format":"howdah-trace"[^]*"attempt\.ended"/);
  expect(second).toBe(first);
});

test("a failure of a user's scheduler is shrunk, and its command replays it", async () => {
  const { howdah, read } = workspace({
    'broken.ts': `export default () => ({ assign(): never { console.log('Asked.'); throw new Error('Not today.'); } });`,
  });
  const options = ['--seed', withJobs, '--runs', '2', '--scheduler', './broken.ts'];
  const found = await howdah('sim', ...options, '--trace', 'found');
  const replay = `sim --seed ${withJobs} --faults none --scheduler ./broken.ts`;
  expect(found.code).toBe(1);
  expect(found.stdout).toMatch(/The policies checker .*\n +The scheduler is at fault.*Not today/);
  expect(found.stdout).toContain('To see it, open howdah-failures/');
  expect(read(`howdah-failures/sim-seed-${withJobs}.html`)).toContain('"failure":{"step":');
  expect(found.stdout).not.toContain('Asked.');
  expect(found.stderr).toContain('Asked.');
  expect(found.stderr).toContain(`Seed ${withJobs} failed (policies): `);
  expect(found.stdout).toContain(`howdah ${replay}\n`);
  expect((await howdah(...replay.split(' '), '--trace', 'again')).code).toBe(1);
  expect(read('again')).toBe(read('found'));
});

test.each([
  ['spins', 'for (;;);', '1', 'had not ended after 1 s'],
  ['exits', 'process.exit(0);', '600', 'ended its thread'],
])('a scheduler that %s fails its seed', async (_, body, timeout, problem) => {
  const { howdah } = workspace({ 's.js': `export default () => ({ assign() { ${body} } });` });
  const replay = ['sim', '--seed', withJobs, '--faults', 'none', '--scheduler', './s.js'];
  const { code, stderr } = await howdah(...replay, '--timeout', timeout);
  expect(code).toBe(1);
  expect(stderr).toContain(`Seed ${withJobs} ${problem}`);
  expect(stderr).toContain(`howdah ${replay.join(' ')} --timeout ${timeout}\n`);
});

test.each([
  [['--runs', '0'], 'at least 1'],
  [['--seed', '1', '--faults', '99'], 'no fault 99'],
  [['--runs', '2', '--faults', '1'], 'Leave out --runs'],
  [['--seed', '1', '--trace', 'notes'], 'is not a trace'],
])('%j is refused', async (args, problem) => {
  const { howdah, read } = workspace({ notes: 'Dear diary' });
  const { code, stderr } = await howdah('sim', ...args);
  expect([code, stderr, read('notes')]).toEqual([
    1,
    expect.stringContaining(problem),
    'Dear diary',
  ]);
});
