import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const manual = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const linksIn = (page) =>
  [...readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https?:)([^)#\s]+)/g)].map(
    ([, link]) => join(dirname(page), link),
  );

test('every link in the manual leads to a file', () => {
  expect(
    ['README.md', ...manual].flatMap(linksIn).filter((path) => !existsSync(join(root, path))),
  ).toEqual([]);
});

test('the README lists every page', () => {
  expect(linksIn('README.md')).toEqual(expect.arrayContaining(manual));
});
