import { formatPath, HowdahError, type CacheEntry, type FileSystem } from '@howdah/contracts';
import { checksum, utf8 } from '@howdah/io';

const MAX_DEPTH = 64;

/**
 * The {@link CacheEntry.version} of a file, or of a folder with all that is in it.
 * @throws `INVALID_ARGUMENT` for a folder that seems to have no end.
 */
export async function cacheVersionOf(fileSystem: FileSystem, path: string): Promise<string> {
  let sum = 0;
  async function visit(folder: string, depth: number): Promise<void> {
    if (depth > MAX_DEPTH) {
      const problem = `${folder} is over ${MAX_DEPTH} folders deep.`;
      throw new HowdahError(
        'INVALID_ARGUMENT',
        `${problem} Check for a symbolic link that leads to one of its own parents.`,
      );
    }
    // A file lists as itself.
    for (const { path, type, version, modifiedMs } of await fileSystem.list(folder)) {
      if (type === 'directory') await visit(path, depth + 1);
      else sum = checksum(utf8(`${path}\0${version ?? modifiedMs}\0`), sum);
    }
  }
  await visit(path, 0);
  return String(sum);
}

/**
 * Makes sure that a cached file is as it was at the submission. Call it after a copy, so that a
 * change during the copy is seen too.
 * @throws `BAD_INPUT`
 */
export async function checkCacheVersion(fileSystem: FileSystem, entry: CacheEntry): Promise<void> {
  const { source, version } = entry;
  if (version === undefined || version === (await cacheVersionOf(fileSystem, source.path))) return;
  const problem = `${formatPath(source)} has changed since the job was submitted`;
  throw new HowdahError(
    'BAD_INPUT',
    `${problem}, so tasks would not all see the same. Submit the job again.`,
  );
}
