import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { copyCheckout, ROOT, temporaryFolder, terminal } from './checkout.js';

const folder = temporaryFolder();
const clone = join(folder, 'my clone');
// What `npm install` builds may come from this checkout's cache: install.slow.ts builds it from nothing.
const { run } = terminal(clone, { TURBO_CACHE_DIR: join(ROOT, '.turbo/cache') });
const text = join(folder, 'two words.txt');
let firstStart;

beforeAll(() => {
  copyCheckout(clone);
  writeFileSync(text, 'zebra éléphant\nzebra\n');
  firstStart = run('npm', 'start');
});

test('npm start, with nothing installed, shows where the blocks went and the top words', () => {
  expect(firstStart.stdout).toMatch(/\/text\/\S+\.md #0( +\/rack[12]\/node[123]){3}\n/);
  expect(firstStart.stdout).toMatch(/Top words:\n( +\d+ {2}\S+\n){10}/);
  expect(firstStart.stdout).toMatch(/ \d+ {2}the\n/);
});

test('it gives no warning or notice, and leaves the lock file alone', () => {
  expect(firstStart.stderr).not.toMatch(/EBADENGINE|deprecated|turbo/i);
  const lockFile = (root) => readFileSync(join(root, 'package-lock.json'), 'utf8');
  expect(lockFile(clone)).toBe(lockFile(ROOT));
});

test('npm start counts the files given after --', () => {
  const { stdout } = run('npm', 'start', '--', '../two words.txt');
  expect(stdout).toMatch(/\/text\/two words\.txt #0( +\/rack[12]\/node[123]){3}\n/);
  expect(stdout).toMatch(/Top words:\n +2 {2}zebra\n +1 {2}éléphant\n$/);
});

test('after npm install, npx howdah works in the checkout', () => {
  run('npm', 'install', '--prefer-offline', '--no-audit');
  // npx keeps a link to the checkout in its cache. `--no` stops it fetching a package of this name.
  const npx = ['npx', '--cache', join(folder, 'npx'), '--no', '--'];
  const { stdout } = run(...npx, 'howdah', 'run', 'wordcount', text, 'out', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ output: 'out' });
  expect(readFileSync(join(clone, 'out/part-r-00000'), 'utf8')).toBe('zebra\t2\néléphant\t1\n');
});
