import { isUtf8 } from 'node:buffer';
import { statSync, type BigIntStats } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { childPath, hasCode, HowdahError, type FileStatus } from '@howdah/contracts';
import { fileError, ignoreMissing } from './errors.js';

/** How many entries of a directory are looked up at once. */
const LIST_BATCH = 256;

/** `stat`, in this thread: handing so quick a call to another costs several times as much as the call. */
async function statNow(path: string): Promise<BigIntStats> {
  return statSync(path, { bigint: true });
}

/** The status of `path`, with links followed. It throws unless that is a file or a directory. */
export async function lookUp(path: string): Promise<BigIntStats> {
  const stats = await statNow(path).catch(async (error: unknown) => {
    ignoreMissing(error);
    const target = await readlink(path).catch(() => Promise.reject(error));
    const problem = `${path} is a link to ${target}, which does not exist. Fix or remove the link.`;
    throw new HowdahError('IO_ERROR', problem);
  });
  if (stats.isFile() || stats.isDirectory()) return stats;
  const kind = stats.isFIFO() ? 'named pipe' : stats.isSocket() ? 'socket' : 'device';
  throw new HowdahError(
    'UNSUPPORTED',
    `${path} is a ${kind}. Only regular files can be used: save its bytes to one first.`,
  );
}

/** The length of a file, in bytes. It throws for anything else. */
export async function fileSize(path: string): Promise<number> {
  const stats = await lookUp(path);
  if (stats.isDirectory()) throw new HowdahError('IS_A_DIRECTORY', `${path} is a directory.`);
  return Number(stats.size);
}

/** Describes a file or a directory. */
export async function statusOf(path: string, blockSizeBytes: number): Promise<FileStatus> {
  const stats = await lookUp(path);
  const modifiedMs = Number(stats.mtimeMs);
  if (stats.isDirectory()) {
    return { path, type: 'directory', sizeBytes: 0, blockSizeBytes: 0, replication: 0, modifiedMs };
  }
  const [sizeBytes, version] = [Number(stats.size), versionOf(stats)];
  return { path, type: 'file', sizeBytes, blockSizeBytes, replication: 1, modifiedMs, version };
}

/**
 * A file's {@link FileStatus.version}. Only the ctime shows a rewrite that restores the size and the
 * mtime. It also changes at a `chmod` or a new hard link, which look the same as such a rewrite.
 */
export function versionOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino}-${size}-${mtimeNs}-${ctimeNs}`;
}

/** Describes a directory's children, in the order of their names' bytes. */
export async function listDirectory(path: string, blockSizeBytes: number): Promise<FileStatus[]> {
  const names = (await readdir(path, { encoding: 'buffer' })).sort(Buffer.compare);
  const entries: (FileStatus | undefined)[] = [];
  for (let start = 0; start < names.length; start += LIST_BATCH) {
    const batch = names.slice(start, start + LIST_BATCH);
    entries.push(...(await Promise.all(batch.map((name) => entry(path, name, blockSizeBytes)))));
  }
  return entries.filter((status) => status !== undefined);
}

/** One child, or `undefined` if it has gone since the directory was read. */
async function entry(
  directory: string,
  name: Buffer,
  blockSizeBytes: number,
): Promise<FileStatus | undefined> {
  const text = name.toString();
  const path = childPath(directory, text);
  try {
    if (isUtf8(name)) return await statusOf(path, blockSizeBytes);
    const problem = `The name of ${path} is not valid UTF-8 (in hex, ${name.toString('hex')}).`;
    throw new HowdahError('UNSUPPORTED', `${problem} Rename it.`);
  } catch (cause) {
    const error = fileError(cause, path);
    if (hasCode(error, 'NOT_FOUND')) return undefined;
    const isHidden = /^[._]/.test(text);
    if (!isHidden && !(await lstat(path).catch(() => undefined))?.isSocket()) throw error;
    return { path, type: 'file', sizeBytes: 0, blockSizeBytes, replication: 1, modifiedMs: 0 };
  }
}
