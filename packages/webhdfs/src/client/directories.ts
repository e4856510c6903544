import { HowdahError, parentPath } from '@howdah/contracts';
import type { FileStatusJson } from '../protocol/json.js';

/** The steps from which {@link makeOneDirectory} is built. */
export interface DirectorySteps {
  /** `GETFILESTATUS` */
  status(path: string): Promise<FileStatusJson>;
  /** `MKDIRS` */
  mkdirs(path: string): Promise<unknown>;
  /** `DELETE`, not recursive. */
  delete(path: string): Promise<unknown>;
}

/**
 * Makes a directory, but not its parent. Hadoop's `MKDIRS` always makes parents, so this checks first.
 * If the parent is removed just after that check, it is made again with a new inode number. Then
 * every directory that was made is deleted.
 * @throws `NOT_FOUND`
 */
export async function makeOneDirectory(steps: DirectorySteps, path: string): Promise<void> {
  const parent = parentPath(path);
  const { fileId } = await steps.status(parent);
  await steps.mkdirs(path);
  if (fileId === undefined || (await steps.status(parent)).fileId === fileId) return;

  // One call numbers the directories that it makes consecutively, from the top down.
  let expectedId = (await steps.status(path)).fileId ?? NaN;
  for (let made = path; (await steps.status(made)).fileId === expectedId--;) {
    await steps.delete(made);
    made = parentPath(made);
  }
  throw new HowdahError('NOT_FOUND', `${parent} was removed while ${path} was being made.`);
}
