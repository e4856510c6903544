import { fsync, linkSync, lstatSync, renameSync, unlinkSync } from 'node:fs';
import { lstat, mkdir, open, rm, rmdir, stat, unlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import { HowdahError, parentPath } from '@howdah/contracts';
import { fileError, isErrno, ignoreMissing } from './errors.js';
import { lookUp } from './status.js';

/** Makes a directory's entries durable. Syncing a file saves its bytes, but not its name. */
export async function syncDirectory(path: string): Promise<void> {
  try {
    const directory = await open(path, 'r');
    // Yarn's file handles have no `sync`.
    await promisify(fsync)(directory.fd).finally(() => directory.close());
  } catch (error) {
    // A write-only directory cannot be opened, and some shared drives cannot sync a directory at all.
    if (!isErrno(error, 'EACCES', 'EINVAL', 'ENOTSUP')) throw error;
  }
}

/** Makes a directory and its missing parents. */
export async function makeDirectories(path: string, withParents = true): Promise<void> {
  const found = await lookUp(path).catch(ignoreMissing);
  if (found?.isDirectory()) return;
  if (found) throw new HowdahError('ALREADY_EXISTS', `${path} already exists, as a file.`);
  if (withParents) await makeParents(path);
  await mkdir(path).catch(async (error: unknown) => {
    // Another caller may have made it meanwhile.
    if (!isErrno(error, 'EEXIST') || !(await lookUp(path)).isDirectory()) throw error;
  });
  await syncDirectory(parentPath(path));
}

/** Makes the missing directories above `path`. */
export async function makeParents(path: string): Promise<void> {
  const parent = parentPath(path);
  await makeDirectories(parent).catch((cause: unknown) => {
    const error = fileError(cause, parent);
    throw error.code === 'ALREADY_EXISTS' ? notADirectory(parent) : error;
  });
}

/** Renames `from` to `to`, which must not exist. */
export async function move(from: string, to: string): Promise<void> {
  if (from === '/') throw new HowdahError('INVALID_ARGUMENT', 'The root cannot be renamed.');
  const source = await lstat(from);
  const parent = parentPath(to);
  const intoItself = new HowdahError('INVALID_ARGUMENT', `${from} cannot move into itself.`);
  if (source.isDirectory() && to.startsWith(`${from}/`)) throw intoItself;
  const parentStats = await stat(parent).catch((error) => Promise.reject(fileError(error, parent)));
  if (!parentStats.isDirectory()) throw notADirectory(parent);

  // No other work of this process comes between these steps, so it sees them as one.
  if (!(source.isFile() && moveByLink(from, to))) {
    // The system's `rename` would replace. For a directory it replaces only an empty one, so
    // nothing is lost even if another process gets in after this check.
    if (lstatSync(to, { throwIfNoEntry: false })) throw fileError({ code: 'EEXIST' }, to);
    try {
      renameSync(from, to);
    } catch (error) {
      if (isErrno(error, 'ENOTEMPTY', 'EEXIST')) throw fileError({ code: 'EEXIST' }, to);
      // A link on the way to `to` leads into `from`.
      throw source.isDirectory() && isErrno(error, 'EINVAL') ? intoItself : error;
    }
  }
  await Promise.all([...new Set([parent, parentPath(from)])].map(syncDirectory));
}

/** `link` never replaces, even in a race. False when this disk or this file allows no links. */
function moveByLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
  } catch (error) {
    if (isErrno(error, 'EEXIST')) throw fileError(error, to);
    return false;
  }
  try {
    unlinkSync(from);
    return true;
  } catch (error) {
    unlinkSync(to);
    throw error;
  }
}

/** Removes a file, a link or a directory, and tells whether there was one. Follows no link. */
export async function remove(path: string, recursive: boolean): Promise<boolean> {
  if (path === '/') throw new HowdahError('INVALID_ARGUMENT', 'The root cannot be deleted.');
  try {
    if (!(await lstat(path)).isDirectory()) await unlink(path);
    else if (recursive) await rm(path, { recursive: true });
    else await rmdir(path);
  } catch (error) {
    ignoreMissing(error);
    return false;
  }
  // Another caller may have deleted the parent meanwhile.
  await syncDirectory(parentPath(path)).catch(ignoreMissing);
  return true;
}

function notADirectory(path: string): HowdahError {
  return new HowdahError('NOT_A_DIRECTORY', `${path} is a file, so nothing can go inside it.`);
}
