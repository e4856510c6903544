import { chmod, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError, isErrno } from './errors.js';

/** Sets the mode of a folder that this user has made, and of all that is in it. It follows no link. */
export async function setModes(directory: string, mode: number): Promise<void> {
  await chmod(directory, mode).catch(ignoreUnsupportedModes);
  for (const entry of await readdir(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) await setModes(path, mode);
    else if (entry.isFile()) await chmod(path, mode).catch(ignoreUnsupportedModes);
  }
}

/** Only a file system with no modes, such as a Windows drive in WSL2, refuses this to a file's owner. */
function ignoreUnsupportedModes(error: unknown): void {
  if (!isErrno(error, 'EPERM', 'ENOTSUP')) throw error;
}

/** Removes a file or a folder, even one that holds read-only folders. It follows no link. */
export async function removeTree(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove().catch(async (error: unknown) => {
      if (!isErrno(error, 'EACCES', 'ENOTEMPTY')) throw error;
      await makeWritable(path);
      await remove();
    });
  } catch (error) {
    throw fileError(error, path);
  }
}

/** Only folders: a file may be a hard link to one of the user's. */
async function makeWritable(directory: string): Promise<void> {
  try {
    await chmod(directory, 0o700);
    for (const entry of await readdir(directory, { withFileTypes: true })) {
      if (entry.isDirectory()) await makeWritable(join(directory, entry.name));
    }
  } catch (error) {
    // The removal that failed may still be at work elsewhere in the tree.
    if (!isErrno(error, 'ENOENT')) throw error;
  }
}
