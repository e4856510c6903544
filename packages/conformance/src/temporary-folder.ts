import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A new, private folder. */
export interface TemporaryFolder {
  /** Where it is. */
  readonly path: string;
  /** Removes it, with all that is in it. */
  readonly remove: () => Promise<void>;
}

/** Makes a {@link TemporaryFolder}. */
export async function temporaryFolder(parent: string = tmpdir()): Promise<TemporaryFolder> {
  const path = await mkdtemp(join(parent, 'howdah-'));
  return { path, remove: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) };
}
