import { existsSync, readFileSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { localFileSystem } from '@howdah/fs-local';

// Only Linux has them.
const FILES = ['/proc/version', '/proc/filesystems', '/sys/devices/system/cpu/possible'];

test.for(FILES)('%s is read to its end, whatever size the system gives', async (path, { skip }) => {
  skip(!existsSync(path));
  const content = readFileSync(path, 'utf8');
  expect(statSync(path).size).not.toBe(content.length);
  expect(await text(localFileSystem().read(path))).toBe(content);
  expect(await text(localFileSystem().read(path, { offset: 1, length: 1 }))).toBe(content[1]);
});
