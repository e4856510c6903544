import {
  childPath,
  hasCode,
  HowdahError,
  required,
  resolvePath,
  type Configuration,
  type FileStatus,
  type FileSystem,
  type QualifiedPath,
  type RemoteLogins,
} from '@howdah/contracts';
import type { RpcClient } from '@howdah/rpc';

/** The scheme of other clusters' paths, and Hadoop's port for it. */
const REMOTE = { scheme: 'webhdfs', port: 9870 };

/** All that one user can reach. */
export interface Access {
  /** The file systems, seen with that user's rights. */
  readonly fileSystems: readonly FileSystem[];
  /** Calls daemons as that user. */
  readonly rpc: RpcClient;
  /** Closes its connections. */
  close(): void;
}

/**
 * Opens a user's {@link Access}. `conf` sets such things as the block size of new files. Another
 * cluster is within reach only if `logins` has it.
 */
export type Connect = (user: string, conf: Configuration, logins?: RemoteLogins) => Access;

/**
 * The file system that holds `path`.
 * @throws `UNSUPPORTED`
 */
export function fileSystemOf({ fileSystems }: Access, path: QualifiedPath): FileSystem {
  const found = fileSystems.find(
    ({ scheme, authority }) => scheme === path.scheme && authority === path.authority,
  );
  if (found) return found;
  const known = fileSystems.map(({ scheme }) => `${scheme}:`).join(' or ');
  throw new HowdahError('UNSUPPORTED', `Cannot reach ${formatPath(path)}. Use ${known} paths.`);
}

/** Where relative paths start in one file system. */
export interface WorkingDirectory extends QualifiedPath {
  /** The canonical path that `text` means here, if links make that more than a matter of text. */
  readonly resolve?: (text: string) => string;
}

/**
 * Parses what a user typed, once. As in Hadoop, `%` is not an escape, even in a URI.
 * @param workingDirectories - Where relative paths start, for each file system. Bare paths belong
 *   to the first.
 * @throws `INVALID_ARGUMENT`
 */
export function parsePath(
  text: string,
  workingDirectories: readonly WorkingDirectory[],
): QualifiedPath {
  if (text === '') throw new HowdahError('INVALID_ARGUMENT', 'A path cannot be empty.');
  const [, scheme = '', authority, rest = ''] =
    /^([a-z][a-z0-9+]*):(?:\/\/([^/]*))?(.*)$/s.exec(text) ?? [];
  if (scheme === REMOTE.scheme) return remotePath(authority, rest);
  const base = workingDirectories.find((directory) => directory.scheme === scheme);
  if (!base && authority === undefined)
    return resolveIn(required(workingDirectories[0], 'the default working directory'), text);
  if (base && !authority) return resolveIn(base, authority === undefined ? rest : rest || '/');
  const known = workingDirectories.map((directory) => `${directory.scheme}:/path`).join(' or ');
  const remedy = `Write ${known}, with no host, or webhdfs://host:port/path for another cluster.`;
  throw new HowdahError('INVALID_ARGUMENT', `Cannot reach ${text}. ${remedy}`);
}

function remotePath(authority = '', path: string): QualifiedPath {
  const [, host, port = REMOTE.port] =
    /^([\w.-]+|\[[\da-f:.]+\])(?::(\d+))?$/i.exec(authority) ?? [];
  if (host && Number(port) <= 65_535) {
    const normalized = `${host.toLowerCase()}:${Number(port)}`;
    return { scheme: REMOTE.scheme, authority: normalized, path: resolvePath('/', path) };
  }
  const problem =
    "Write a WebHDFS path as webhdfs://host:port/path, with the NameNode's HTTP port.";
  throw new HowdahError('INVALID_ARGUMENT', `${problem} Do not put a user or a token in it.`);
}

function resolveIn({ scheme, path, resolve }: WorkingDirectory, text: string): QualifiedPath {
  return { scheme, path: resolve ? resolve(text) : resolvePath(path, text) };
}

/** A path as people see it, such as `hdfs:/user/a/in.txt`. */
export function formatPath({ scheme, authority, path }: QualifiedPath): string {
  return authority === undefined ? `${scheme}:${path}` : `${scheme}://${authority}${path}`;
}

/** The path of `name` inside `directory`. */
export function childOf(directory: QualifiedPath, name: string): QualifiedPath {
  return { ...directory, path: childPath(directory.path, name) };
}

/** The status of `path`, or `undefined` if there is nothing there. */
export async function statusIfExists(
  fileSystem: FileSystem,
  path: string,
): Promise<FileStatus | undefined> {
  try {
    return await fileSystem.status(path);
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return undefined;
    throw error;
  }
}
