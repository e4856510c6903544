import { existsSync, readdirSync, rmdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';
import { DiskScratch } from '../src/disk-scratch.js';

async function scratchWithOutput() {
  const scratch = await DiskScratch.create(join(workspace().cwd, 'attempt'));
  await (await scratch.create('output')).close();
  return scratch;
}

test('the last clear leaves nothing, even if the working folder is still being removed', async () => {
  const scratch = await scratchWithOutput();
  await scratch.clear(['output']);
  await scratch.clear();
  expect(existsSync(scratch.directory)).toBe(false);
});

test('a working folder that cannot be listed is removed too', async () => {
  const scratch = await scratchWithOutput();
  // Root could list a folder that has no permissions, but not a link to itself.
  rmdirSync(scratch.workDirectory);
  symlinkSync(scratch.workDirectory, scratch.workDirectory);
  await scratch.clear(['output']);
  expect(readdirSync(scratch.directory)).toEqual(['output']);
});
