import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isCanonicalPath } from '@howdah/contracts';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { resolveLocalPath } from '../src/paths.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'howdah-paths-')));
afterAll(() => rmSync(root, { recursive: true }));
const home = join(root, '1/2/3/4/5/home');
for (const folder of ['dir', '../far/dir']) mkdirSync(join(home, folder), { recursive: true });
for (const file of ['file', '../far/file']) writeFileSync(join(home, file), '');
const links = { link: '../far/dir', twice: 'link', 'dir/link': '../file', broken: 'nowhere' };
for (const [name, target] of Object.entries(links)) symlinkSync(target, join(home, name));

function realOrNothing(find) {
  try {
    return realpathSync.native(find());
  } catch {
    return undefined;
  }
}

test('a path leads where the system says, or nowhere if it says so', () => {
  const name = fc.constantFrom('..', '..', '.', 'dir', 'file', 'link', 'twice', 'broken', 'typo');
  const path = fc.array(name, { minLength: 1, maxLength: 5 }).map((names) => names.join('/'));
  fc.assert(
    fc.property(path, (text) => {
      // Howdah lets a `.` after a file pass, unless it comes last.
      fc.pre(!text.includes('/./'));
      const expected = realOrNothing(() => `${home}/${text}`);
      expect(realOrNothing(() => resolveLocalPath(text, home))).toBe(expected);
    }),
    { numRuns: 500 },
  );
});

test('only a link before `..` is resolved, and the rest need not exist', () => {
  expect(resolveLocalPath('link//new/', home)).toBe(`${home}/link/new`);
  expect(resolveLocalPath('twice/../new/deep', home)).toBe(join(home, '../far/new/deep'));
  expect(isCanonicalPath(resolveLocalPath('/../..'))).toBe(true);
});
