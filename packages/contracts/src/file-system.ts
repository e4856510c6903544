import type { Configuration } from './configuration.js';
import type { NodeLocation } from './node-location.js';

/**
 * What jobs read and write, and all that MapReduce knows of HDFS.
 *
 * A path is a value, never a pattern or a URI: absolute, with single slashes, no `.` or `..` and no
 * final slash. It has no NUL and no half of a surrogate pair. Any other path gives
 * `INVALID_ARGUMENT`. Spaces, `%`, `*`, `:` and the like are ordinary characters. Looking up a path
 * below a file gives `NOT_FOUND`.
 *
 * @example
 * ```ts
 * const file = await files.create('/notes/today.txt');
 * await file.write(new TextEncoder().encode('Hello'));
 * await file.close();
 * for await (const chunk of files.read('/notes/today.txt')) console.log(chunk.length); // 5
 * ```
 * @see [The clauses, from FS-1](manual:spec/filesystem#fs-1)
 * @see [Writing an adapter](manual:adapters)
 */
export interface FileSystem {
  /** The scheme of its URIs, such as `hdfs` or `file`. */
  readonly scheme: string;
  /** The `host:port` in its URIs, if it is another cluster's. */
  readonly authority?: string;
  /**
   * Describes a file or a directory.
   * @throws `NOT_FOUND`
   */
  status(path: string): Promise<FileStatus>;
  /**
   * A directory's children, ordered by the UTF-8 bytes of their names. A file lists as itself.
   * @throws `NOT_FOUND`
   */
  list(path: string): Promise<FileStatus[]>;
  /**
   * Makes a directory and its missing parents. It is fine if it exists.
   * @throws `ALREADY_EXISTS` if `path` is a file; `NOT_A_DIRECTORY` if an ancestor is.
   */
  mkdirs(path: string, options?: Pick<CreateOptions, 'makeParents'>): Promise<void>;
  /**
   * Makes a file and its missing parents. Of several callers who do not overwrite, one succeeds.
   * @throws `ALREADY_EXISTS`; `IS_A_DIRECTORY` for a directory, though without `overwrite` either
   *   code is allowed; `NOT_A_DIRECTORY` if an ancestor is a file.
   */
  create(path: string, options?: CreateOptions): Promise<FileWriter>;
  /**
   * Reads a file in chunks, no faster than the caller takes them. A range stops where the file
   * does. Nobody changes a chunk afterwards, the caller included. Leaving the loop ends the read.
   * If the file is replaced meanwhile, the read gives the bytes of one version or fails.
   * @throws `NOT_FOUND` or `IS_A_DIRECTORY`, from the loop, even for an empty range. A range that is
   *   negative or not whole should give `INVALID_ARGUMENT`.
   */
  read(path: string, range?: ByteRange): AsyncIterable<Uint8Array>;
  /**
   * Moves a file or a directory to exactly `to`, in one step.
   * @throws `NOT_FOUND` for `from` or the parent of `to`; `ALREADY_EXISTS` for `to`, even when it
   *   equals `from`; `NOT_A_DIRECTORY` if the parent of `to` is a file; `INVALID_ARGUMENT` for the
   *   root, or for a move into itself.
   */
  rename(from: string, to: string): Promise<void>;
  /**
   * Removes a file or a directory, and tells whether there was one.
   * @throws `DIRECTORY_NOT_EMPTY` unless `recursive`; `INVALID_ARGUMENT` for the root.
   */
  delete(path: string, options?: { readonly recursive?: boolean }): Promise<boolean>;
  /**
   * A file's blocks, in order and covering it whole. An empty file has none.
   * @throws `NOT_FOUND`, `IS_A_DIRECTORY`
   */
  blockLocations(path: string): Promise<BlockLocation[]>;
}

/** The result of {@link FileSystem.status}. */
export interface FileStatus {
  /** Absolute, and in the form that `isCanonicalPath` accepts. */
  readonly path: string;
  readonly type: 'file' | 'directory';
  /** 0 for a directory. */
  readonly sizeBytes: number;
  /** 0 for a directory. */
  readonly blockSizeBytes: number;
  /** How many replicas each block should have; 0 for a directory. */
  readonly replication: number;
  /** When it last changed, in milliseconds since 1970. */
  readonly modifiedMs: number;
  /**
   * A file's version, if the file system has versions. It differs whenever the file's bytes may
   * differ, and stays the same while nothing has been done to the file. Only compare it: with `===`,
   * or with {@link keepsBytes} to allow for appends.
   */
  readonly version?: string;
}

/**
 * The {@link FileStatus.version} of a file whose bytes can be added to but never changed.
 * @param id - Stays the same as the file grows. No file with other bytes ever has it.
 */
export function appendOnlyVersion(id: string | number, sizeBytes: number): string {
  return `${id};length=${sizeBytes}`;
}

/**
 * Whether every byte of the `earlier` version of a file is sure to be in place in the `later` one:
 * they are equal, or they are {@link appendOnlyVersion}s and the file has only been appended to.
 */
export function keepsBytes(earlier: string | undefined, later: string | undefined): boolean {
  const [before, after] = [earlier, later].map(parseAppendOnlyVersion);
  if (!before || !after) return earlier === later;
  return before.sizeBytes === 0 || (before.id === after.id && before.sizeBytes <= after.sizeBytes);
}

/** What an {@link appendOnlyVersion} was made of; nothing for any other version. */
export function parseAppendOnlyVersion(
  version: string | undefined,
): { id: string; sizeBytes: number } | undefined {
  const [, id, length] = /^(.*);length=(\d+)$/s.exec(version ?? '') ?? [];
  return id === undefined ? undefined : { id, sizeBytes: Number(length) };
}

/** How to make a file. A file system without replicas or blocks ignores those two. */
export interface CreateOptions {
  /** Replace a file that is already there. */
  readonly overwrite?: boolean;
  /** If false, a missing parent gives `NOT_FOUND`. So a removed folder stays removed. */
  readonly makeParents?: boolean;
  /** How many replicas each block should have. */
  readonly replication?: number;
  /** The size of each block but the last. */
  readonly blockSizeBytes?: number;
}

/** Part of a file. */
export interface ByteRange {
  /** The first byte; 0 by default. */
  readonly offset?: number;
  /** How many bytes at most; the rest of the file by default. */
  readonly length?: number;
}

/** A file being written in a {@link FileSystem}. The caller awaits each call before the next. */
export interface FileWriter {
  /** Adds bytes, waiting while the receiver is behind. The caller may reuse `data` afterwards. */
  write(data: Uint8Array): Promise<void>;
  /** The file is whole and durable once this resolves. Later writes throw `CLOSED`. */
  close(): Promise<void>;
  /**
   * Stops writing, at any time, even during a `write`, and frees what the writer holds. The caller deletes
   * the file. It does nothing after `close`, and is safe to repeat.
   */
  abort(): Promise<void>;
}

/** Where one block of a file is stored. */
export interface BlockLocation {
  /** In bytes, from the start of the file. */
  readonly offset: number;
  readonly sizeBytes: number;
  /** The nodes that hold it. None when it is equally far from all, as a local file is. */
  readonly nodes: readonly NodeLocation[];
}

/** A path together with its file system: a URI that has been parsed, and never is again. */
export interface QualifiedPath {
  /** The {@link FileSystem.scheme} of the file system that holds it. */
  readonly scheme: string;
  /** The {@link FileSystem.authority} of that file system, if it has one. */
  readonly authority?: string;
  readonly path: string;
}

/** Who a caller is to another cluster. It may hold a token, so it is never logged or shown. */
export interface RemoteLogin {
  /** A delegation token. */
  readonly token?: string;
  /** The `host:port` that the token is for. */
  readonly address?: string;
  /** The user name to send when there is no token. */
  readonly user?: string;
}

/** A login for each other cluster that a job uses, by its authority. */
export type RemoteLogins = Readonly<Record<string, RemoteLogin>>;

/** Opens the files of other clusters, which `webhdfs://host:port` paths name. */
export interface RemoteFileSystems {
  /** Finds the login for a job that `user` submits. */
  logIn(authority: string, user: string): Promise<RemoteLogin>;
  /** One cluster's files. `conf` sets such things as the replication of new ones. */
  open(authority: string, login: RemoteLogin, conf?: Configuration): FileSystem;
}
