import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../support/command.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** The code blocks of a page that open with their file's name. */
function samplesIn(page) {
  const blocks = readFileSync(join(root, page), 'utf8').matchAll(
    /```[jt]s\n\/\/ (\S+)\n([^]*?)```/g,
  );
  return Object.fromEntries([...blocks].map(([, name, code]) => [name, code]));
}

const files = {
  ...samplesIn('README.md'),
  ...samplesIn('docs/writing-jobs.md'),
  ...samplesIn('docs/more-jobs.md'),
  ...samplesIn('docs/adapters.md'),
  ...samplesIn('docs/simulator.md'),
  'in.txt': 'to be or\nnot to be\n',
};

test.each([
  ['lengths.ts', '2\t3\n3\t1\n'],
  ['wordcount.ts', 'be\t2\nnot\t1\nor\t1\nto\t2\n'],
  ['longest.ts', 'to be or\t0.1\nnot to be\t0.1125\n'],
  ['latest.ts', 'not\tbe\nto\tor\n'],
  ['top-words.ts', '2\tbe\n2\tto\n1\tnot\n1\tor\n'],
])('the job %s runs', async (name, expected) => {
  const { howdah, read } = workspace(files);
  await howdah('run', name, 'in.txt', 'out');
  expect(read('out/part-r-00000')).toBe(expected);
});

test.each([
  ['test.mjs', ''],
  ['scenario.mjs', 'a\t2\nis\t1\nrose\t2\n'],
  ['local.mjs', '2n\n'],
  ['on-hdfs.mjs', 'a\t2\nis\t1\nrose\t2\n'],
])('the program %s runs, and ends by itself', (name, expected) => {
  const { cwd } = workspace(files);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/howdah'));
  const env = { ...process.env, FORCE_COLOR: '0' };
  expect(
    spawnSync(process.execPath, [name], { cwd, env, encoding: 'utf8', timeout: 60_000 }),
  ).toMatchObject({ status: 0, stdout: expected });
});

test('the scheduler oldest-first.ts runs a job, and gives its reason', async () => {
  const { howdah, read } = workspace(files);
  const { code } = await howdah(
    'run',
    'wordcount',
    'in.txt',
    'out',
    '--scheduler',
    './oldest-first.ts',
    '--trace',
    'trace',
  );
  expect([code, read('trace').match(/its job is the oldest/g).length]).toEqual([0, 2]);
});
