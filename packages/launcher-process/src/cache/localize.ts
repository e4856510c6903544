import { createWriteStream } from 'node:fs';
import { mkdir, rm, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  formatPath,
  HowdahError,
  messageOf,
  type CacheEntry,
  type FileStatus,
  type FileSystem,
} from '@howdah/contracts';
import { fileError, isErrno, setModes } from '@howdah/fs-local';
import type { Access } from '@howdah/mr-core';
import { checkCacheVersion, fileSystemOf } from '@howdah/mr-core/engine';

/** Nobody may change a cached file, and any may be a script. */
const READ_AND_EXECUTE = 0o555;

/** The local path of each file in the distributed cache, by its name. */
export type CachedFiles = ReadonlyMap<string, string>;

/**
 * Copies a job's distributed cache into a new folder. The files lie side by side, so that a script
 * finds the modules that were shipped with it.
 */
export async function localize(
  cache: readonly CacheEntry[],
  directory: string,
  access: Access,
  signal?: AbortSignal,
): Promise<CachedFiles> {
  const files = new Map(cache.map(({ name }) => [name, join(directory, 'files', name)]));
  await mkdir(join(directory, 'files'), { recursive: true, mode: 0o700 });
  for (const entry of cache) {
    const path = files.get(entry.name)!;
    const download = entry.kind === 'archive' ? join(directory, 'archive') : path;
    try {
      const fileSystem = fileSystemOf(access, entry.source);
      await copy(fileSystem, await fileSystem.status(entry.source.path), download, signal);
      await checkCacheVersion(fileSystem, entry);
      if (entry.kind === 'archive') await unpackAndRemove(download, path);
    } catch (cause) {
      const { code, message } = fileError(cause, path);
      const place = `Could not put ${entry.name} (${formatPath(entry.source)}) in the cache`;
      throw new HowdahError(code, `${place}. ${message}`, { cause });
    }
  }
  await setModes(join(directory, 'files'), READ_AND_EXECUTE);
  return files;
}

/** Puts a link to each cached file in an attempt's working folder. */
export async function linkCachedFiles(files: CachedFiles, workDirectory: string): Promise<void> {
  for (const [name, path] of files) await symlink(path, join(workDirectory, name));
}

async function copy(
  fileSystem: FileSystem,
  source: FileStatus,
  path: string,
  signal?: AbortSignal,
): Promise<void> {
  if (source.type === 'file') {
    return pipeline(fileSystem.read(source.path), createWriteStream(path), { signal });
  }
  await mkdir(path);
  for (const child of await fileSystem.list(source.path)) {
    await copy(fileSystem, child, join(path, basename(child.path)), signal);
  }
}

async function unpackAndRemove(archive: string, directory: string): Promise<void> {
  // Few jobs have archives, and the others should not pay for loading the libraries.
  const { unpack } = await import('./archives.js');
  await unpack(archive, directory).catch((cause: unknown) => {
    // Another node may have space, so the archive is not at fault.
    if (isErrno(cause, 'ENOSPC')) throw cause;
    const problem = `It cannot be unpacked: ${messageOf(cause).replace(/\.$/, '')}.`;
    const remedy = 'An archive is a zip, jar, tar, tar.gz or tgz file, whose paths stay inside it.';
    throw new HowdahError('INVALID_JOB', `${problem} ${remedy}`, { cause });
  });
  await rm(archive);
}
