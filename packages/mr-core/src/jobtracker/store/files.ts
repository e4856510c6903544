/* Steps on a file system that are safe to repeat, after a crash or a lost reply. */
import {
  baseName,
  childPath,
  hasCode,
  HowdahError,
  statusIfExists,
  type FileStatus,
  type FileSystem,
} from '@howdah/contracts';
import { concurrently } from '@howdah/flow';
import { compareBytes, readAll, readUtf8, utf8 } from '@howdah/io';
import { writeWhole } from '../../job-files.js';

const VERSION = 1;

/** The entries of a folder; none if it is not there. */
export async function listIfExists(fileSystem: FileSystem, path: string): Promise<FileStatus[]> {
  return (await undefinedIfNotFound(fileSystem.list(path))) ?? [];
}

/** Renames `from` to `to`, unless that has been done. */
export async function moveOnce(fileSystem: FileSystem, from: string, to: string): Promise<void> {
  try {
    await fileSystem.rename(from, to);
  } catch (error) {
    if (!hasCode(error, 'NOT_FOUND', 'ALREADY_EXISTS')) throw error;
    if (await hasBothNames(fileSystem, from, to)) return void (await fileSystem.delete(from));
    const isDone =
      !(await statusIfExists(fileSystem, from)) && (await statusIfExists(fileSystem, to));
    if (!isDone) throw error;
  }
}

/**
 * Whether `from` and `to` are files with the same bytes, as a rename that was killed may leave them
 * (FS-57). Versions cannot tell, since they are optional and belong to one path.
 */
export async function hasBothNames(
  fileSystem: FileSystem,
  from: string,
  to: string,
): Promise<boolean> {
  const source = await statusIfExists(fileSystem, from);
  if (source?.type !== 'file') return false;
  const target = await statusIfExists(fileSystem, to);
  if (target?.type !== 'file' || target.sizeBytes !== source.sizeBytes) return false;
  let offset = 0;
  for await (const chunk of fileSystem.read(from)) {
    const { length } = chunk;
    const other = await readAll(fileSystem.read(to, { offset, length }));
    if (compareBytes(chunk, 0, length, other, 0, other.length) !== 0) return false;
    offset += length;
  }
  return true;
}

/** Writes a whole file, in place of any that an earlier try left unfinished. */
export async function replaceFile(
  fileSystem: FileSystem,
  path: string,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  replication?: number,
): Promise<void> {
  await fileSystem.delete(path);
  await writeWhole(fileSystem, path, chunks, replication);
}

/** Copies a folder from one user's view of the files to another's. */
export async function copyTree(
  source: FileSystem,
  from: string,
  target: FileSystem,
  to: string,
): Promise<void> {
  const [entries] = await Promise.all([source.list(from), target.mkdirs(to)]);
  const targetOf = (path: string): string => childPath(to, baseName(path));
  await concurrently(
    entries.filter(({ type }) => type === 'file'),
    ({ path, replication }) => replaceFile(target, targetOf(path), source.read(path), replication),
  );
  for (const { type, path } of entries) {
    if (type === 'directory') await copyTree(source, path, target, targetOf(path));
  }
}

/** Writes one of the JobTracker's own records, as JSON with a version. */
export function writeRecord(fileSystem: FileSystem, path: string, content: unknown): Promise<void> {
  const text = JSON.stringify({ version: VERSION, content }, (_key, value: unknown) =>
    typeof value === 'bigint' ? { bigint: String(value) } : value,
  );
  return replaceFile(fileSystem, path, [utf8(text)]);
}

/**
 * Reads what {@link writeRecord} wrote. A record that a crash cut short was never acted on, so it
 * counts as missing.
 * @throws `INCOMPATIBLE_STORAGE`
 */
export async function readRecord<T>(fileSystem: FileSystem, path: string): Promise<T | undefined> {
  const bytes = await undefinedIfNotFound(readAll(fileSystem.read(path)));
  const record = bytes && parse(bytes);
  if (!record) return undefined;
  if (record.version === VERSION) return record.content as T;
  const problem = `${path} has version ${record.version}, but this Howdah reads ${VERSION}.`;
  throw new HowdahError('INCOMPATIBLE_STORAGE', problem);
}

function parse(bytes: Uint8Array): { version: number; content: unknown } | undefined {
  try {
    return JSON.parse(readUtf8(bytes), (_key, value: { bigint?: string } | null) =>
      value?.bigint === undefined ? value : BigInt(value.bigint),
    );
  } catch {
    return undefined;
  }
}

function undefinedIfNotFound<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) =>
    hasCode(error, 'NOT_FOUND') ? undefined : Promise.reject(error),
  );
}
