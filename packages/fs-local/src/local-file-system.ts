import {
  HowdahError,
  isCanonicalPath,
  type BlockLocation,
  type FileSystem,
} from '@howdah/contracts';
import { fileError } from './errors.js';
import { makeDirectories, move, remove } from './names.js';
import { readFile } from './reading.js';
import { fileSize, listDirectory, statusOf } from './status.js';
import { createFile } from './writing.js';

/** What {@link localFileSystem} takes. */
export interface LocalFileSystemOptions {
  /** The size of the blocks that files are said to have, and so of splits: 64 MiB by default. */
  readonly blockSizeBytes?: number;
}

/**
 * This machine's files, under the scheme `file`.
 *
 * Reading follows symbolic links; `rename` and `delete` act on the link itself. What is neither a
 * file nor a directory (a dangling link, a pipe, a device) gives an error that names it, and so does
 * a name that is not UTF-8. Such an entry fails a `list` too, since a job would otherwise silently
 * miss input. But sockets and hidden entries are never input: they are listed as empty files.
 *
 * @example
 * ```ts
 * const entries = await localFileSystem().list('/etc');
 * ```
 * @see [Writing adapters](manual:adapters)
 * @see [The clauses, from FS-1](manual:spec/filesystem#fs-1)
 */
export function localFileSystem(options: LocalFileSystemOptions = {}): FileSystem {
  const { blockSizeBytes = 64 * 1024 * 1024 } = options;
  if (!Number.isSafeInteger(blockSizeBytes) || blockSizeBytes < 1) {
    const problem = `blockSizeBytes must be a whole number of at least 1, not ${blockSizeBytes}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  return {
    scheme: 'file',
    status: (path) => withPath(path, () => statusOf(path, blockSizeBytes)),
    list: (path) =>
      withPath(path, async () => {
        const status = await statusOf(path, blockSizeBytes);
        return status.type === 'file' ? [status] : listDirectory(path, blockSizeBytes);
      }),
    mkdirs: (path, { makeParents } = {}) =>
      withPath(path, () => makeDirectories(path, makeParents)),
    create: (path, { overwrite = false, makeParents } = {}) =>
      withPath(path, () => createFile(path, overwrite, makeParents)),
    async *read(path, range = {}) {
      try {
        yield* readFile(checkPath(path), range);
      } catch (error) {
        throw fileError(error, path);
      }
    },
    rename: (from, to) => withPath(from, () => move(from, checkPath(to))),
    delete: (path, { recursive = false } = {}) => withPath(path, () => remove(path, recursive)),
    blockLocations: (path) =>
      withPath(path, async () => blocksOf(await fileSize(path), blockSizeBytes)),
  };
}

/** Does `work` on a path that the port allows, and turns the system's errors into the port's. */
async function withPath<T>(path: string, work: () => Promise<T>): Promise<T> {
  checkPath(path);
  try {
    return await work();
  } catch (error) {
    throw fileError(error, path);
  }
}

function checkPath(path: string): string {
  if (isCanonicalPath(path)) return path;
  const rule = 'A path is absolute, with single slashes, no "." or ".." and no final slash.';
  throw new HowdahError('INVALID_ARGUMENT', `"${path}" is not a valid path. ${rule}`);
}

function blocksOf(sizeBytes: number, blockSizeBytes: number): BlockLocation[] {
  return Array.from({ length: Math.ceil(sizeBytes / blockSizeBytes) }, (_, index) => {
    const offset = index * blockSizeBytes;
    return { offset, sizeBytes: Math.min(blockSizeBytes, sizeBytes - offset), nodes: [] };
  });
}
