import { localFileSystem } from '@howdah/fs-local';
import { temporaryFolder } from '@howdah/processes';
import type { FileSystemFixture } from './subject.js';

/** A fixture for `fileSystemSuite`: this machine's files, in a new temporary folder or at `location`. */
export async function localFixture({
  location,
}: { readonly location?: string } = {}): Promise<FileSystemFixture> {
  const fileSystem = localFileSystem({ blockSizeBytes: 4096 });
  if (location !== undefined) return { fileSystem, root: location, location };
  const { path, remove } = await temporaryFolder();
  return { fileSystem, root: path, location: path, close: remove };
}
