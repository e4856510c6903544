import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../../../test/support/command.js';

test("a lab is written once, and a student's files are never replaced", async () => {
  const { howdah, cwd, list, read } = workspace();
  expect((await howdah('lab', 'job', 'week 1/lab')).code).toBe(0);
  expect(list('week 1/lab')).toEqual([
    'README.md',
    'clicks.txt',
    'grade.mjs',
    'job.ts',
    'tsconfig.json',
  ]);
  const links = [...read('week 1/lab/README.md').matchAll(/\]\((.+?)\)/g)];
  expect(links.map(([, link]) => existsSync(new URL(link)))).toEqual([true, true, true, true]);

  writeFileSync(join(cwd, 'week 1/lab/job.ts'), 'my work');
  rmSync(join(cwd, 'week 1/lab/grade.mjs'));
  const { stdout } = await howdah('lab', 'job', 'week 1/lab');
  expect(stdout).toMatch(/kept {2}week 1\/lab\/job.ts\nwrote week 1\/lab\/grade.mjs/);
  expect(readFileSync(join(cwd, 'week 1/lab/job.ts'), 'utf8')).toBe('my work');

  const other = await howdah('lab', 'storage', 'week 1/lab');
  expect(other).toMatchObject({ code: 1, stderr: expect.stringContaining('holds the job lab') });
  expect(list('week 1/lab')).not.toContain('storage.ts');
});
