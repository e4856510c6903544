import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { disk } from '@howdah/storage-disk';
import { onTestFinished } from 'vitest';

/** An empty folder that lasts as long as the test. */
export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'howdah-disk-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A storage that lasts as long as the test. */
export function openDisk(location = undefined) {
  const storage = disk({ location });
  onTestFinished(() => storage.close());
  return storage;
}
