import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localFileSystem } from '@howdah/fs-local';
import { expect, onTestFinished, test } from 'vitest';

test.each(['mkdirs', 'create'])('%s makes no missing parent when told not to', async (method) => {
  const root = mkdtempSync(join(tmpdir(), 'howdah-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const make = (path) => localFileSystem()[method](join(root, path), { makeParents: false });

  await expect(make('gone/a')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await (await make('a'))?.close();
  expect(readdirSync(root)).toEqual(['a']);
});
