/*
 * File calls that behave alike on every platform. Two need care: WSL2's Windows drives, such as
 * /mnt/c, and Yarn's Plug'n'Play, which replaces much of `node:fs`.
 */
import { chmodSync, closeSync, fdatasync, fsync, fsyncSync } from 'node:fs';
import { mkdtempSync, openSync, rmdirSync } from 'node:fs';
import { open, rename, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { isErrno } from './errors.js';

const RENAME_PAUSES_MS = [1, 5, 20, 50, 100, 200, 500, 1000];

/** Keeps a file open for as long as `work` takes. */
export async function withFile<T>(
  path: string,
  flags: string,
  work: (file: FileHandle) => Promise<T>,
): Promise<T> {
  const file = await open(path, flags, 0o600);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

/** As `file.sync()`, which Yarn's file handles lack. */
export function syncFile(file: FileHandle): Promise<void> {
  return promisify(fsync)(file.fd);
}

/** As `file.datasync()`, which they lack too. */
export function syncData(file: FileHandle): Promise<void> {
  return promisify(fdatasync)(file.fd);
}

/** Makes the names in a folder durable. Syncing a file saves only its bytes. */
export function syncFolder(path: string): Promise<void> {
  return withFile(path, 'r', (folder) => syncFile(folder).catch(ignoreIfUnsupported));
}

/** {@link syncFolder}, for a caller that cannot wait. */
export function syncFolderNow(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } catch (error) {
    ignoreIfUnsupported(error);
  } finally {
    closeSync(descriptor);
  }
}

/** Some file systems have no such call for a folder, and keep its names in their own way. */
function ignoreIfUnsupported(error: unknown): void {
  if (!isErrno(error, 'EINVAL', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS')) throw error;
}

/** As `rename`. Windows refuses it while a program, such as a virus scanner, has either file open. */
export async function renameFile(from: string, to: string): Promise<void> {
  for (const pauseMs of RENAME_PAUSES_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isErrno(error, 'EACCES', 'EPERM', 'EBUSY')) throw error;
    }
    await sleep(pauseMs);
  }
  await rename(from, to);
}

/** Sets the mode of `folder`, or of the file `name` in it, unless its file system has no owners. */
export function setMode(folder: string, mode: number, name = ''): void {
  try {
    chmodSync(join(folder, name), mode);
  } catch (error) {
    if (hasOwners(folder)) throw error;
  }
}

/**
 * Whether what a user makes in `folder` is that user's. A Windows drive may show one owner for all
 * files, and then lets nobody else set a mode.
 */
export function hasOwners(folder: string): boolean {
  let probe: string | undefined;
  try {
    probe = mkdtempSync(join(folder, '.lock-probe-'));
    chmodSync(probe, 0o700);
    return true;
  } catch {
    return probe === undefined;
  } finally {
    if (probe) rmdirSync(probe);
  }
}
