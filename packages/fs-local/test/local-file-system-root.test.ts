import { expect, test, vi } from 'vitest';
import { localFileSystem } from '../src/local-file-system.js';

// With these, a broken guard fails the test and touches no disk.
vi.mock('node:fs', () => ({}));
vi.mock('node:fs/promises', () => ({}));

test('the root can be neither deleted nor renamed', async () => {
  const fs = localFileSystem();
  await expect(fs.delete('/')).rejects.toThrow('The root cannot be deleted.');
  await expect(fs.rename('/', '/a')).rejects.toThrow('The root cannot be renamed.');
});
