import { HowdahError } from './errors.js';

/**
 * The names that a {@link Storage} must take: 1 to 200 lower-case letters, digits, `_`, `-` and
 * `.`, not starting with a dot. There are no folders.
 */
export const STORAGE_NAME = /^[a-z0-9_-][a-z0-9_.-]{0,199}$/;

/** Throws `INVALID_ARGUMENT` unless `name` matches {@link STORAGE_NAME}. */
export function checkStorageName(name: string): void {
  if (STORAGE_NAME.test(name)) return;
  const rule = 'Use 1 to 200 of a-z, 0-9, "_", "-" and ".", with no dot first.';
  throw new HowdahError('INVALID_ARGUMENT', `"${name}" cannot name a stored file. ${rule}`);
}

/** Throws `INVALID_ARGUMENT` unless each count is whole and not negative. `Infinity` is allowed. */
export function checkByteCounts(counts: Readonly<Record<string, number>>): void {
  for (const [name, count] of Object.entries(counts)) {
    if (count >= 0 && Math.floor(count) === count) continue;
    const problem = `${name} must be a whole number of bytes, 0 or more, not ${count}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
}

/**
 * One node's disk: named files that grow only at the end. It holds blocks, the edit log and the
 * image.
 *
 * What survives a crash: appended bytes, and the name of a new file, once the file has been synced
 * or closed; `truncate`, `rename` and `delete` once they resolve. Anything else may be lost. A crash
 * is a power cut, or a kill of the process.
 *
 * A file has at most one writer, and is not renamed, truncated or deleted while it has one. Every
 * method throws `INVALID_ARGUMENT` for a name that does not match {@link STORAGE_NAME}, and for an
 * offset, a length or a size that is negative or not whole.
 *
 * @example
 * ```ts
 * const writer = await storage.create('edits');
 * await writer.append(Uint8Array.of(1, 2, 3));
 * await writer.sync(); // From here on, a crash keeps the three bytes.
 * await storage.read('edits', 1, 2); // Uint8Array [2, 3]
 * ```
 * @see [The clauses, from STORE-1](manual:spec/storage#store-1)
 * @see [Writing an adapter](manual:adapters)
 */
export interface Storage {
  /** Where a factory can open this storage again. Absent when it cannot be reopened. */
  readonly location?: string;
  /**
   * Makes an empty file.
   * @throws `ALREADY_EXISTS`
   */
  create(name: string): Promise<StorageWriter>;
  /**
   * Opens a file to add to its end.
   * @throws `NOT_FOUND`
   */
  append(name: string): Promise<StorageWriter>;
  /**
   * Reads `length` bytes, or fewer only where the file ends. Bytes can be read as soon as their
   * `append` has resolved. The result is the caller's to keep or change. A `length` of `Infinity`
   * should read to the end.
   * @throws `NOT_FOUND`
   */
  read(name: string, offset: number, length: number): Promise<Uint8Array>;
  /**
   * The length of a file, in bytes.
   * @throws `NOT_FOUND`
   */
  size(name: string): Promise<number>;
  /**
   * Cuts a file down to `sizeBytes`.
   * @throws `NOT_FOUND`; `INVALID_ARGUMENT` if the file is shorter than that.
   */
  truncate(name: string, sizeBytes: number): Promise<void>;
  /**
   * Renames a file in one step, replacing any file called `to`. Neither a reader nor a crash ever
   * sees a state in between. Renaming a file to its own name changes nothing.
   * @throws `NOT_FOUND`
   */
  rename(from: string, to: string): Promise<void>;
  /** Removes a file, if it exists. */
  delete(name: string): Promise<void>;
  /** The name of every file, in any order. */
  list(): Promise<string[]>;
  /** How much it can hold, and how much of that is left. Both are finite and whole. */
  space(): Promise<StorageSpace>;
  /**
   * Claims the storage for one daemon, until `close` or a crash.
   * @throws `STORAGE_LOCKED` while anyone holds it: this object, or another in any process.
   */
  lock(): Promise<void>;
  /**
   * Releases the lock and any open files, without syncing them. Later calls throw `CLOSED`, on its
   * writers too. What was stored under a given location stays; a storage that chose its own
   * temporary one removes it. It resolves within 5 s, and waits for no writer to be closed. Safe to
   * repeat.
   */
  close(): Promise<void>;
  /**
   * An optional capability, for tests: loses what a power cut could lose, and resolves to the
   * storage as it would be found afterwards. This object and its writers throw `CLOSED`.
   */
  crash?(): Promise<Storage>;
}

/** A file being written in a {@link Storage}. The caller awaits each call before the next. */
export interface StorageWriter {
  /**
   * Adds bytes at the end. The caller may reuse `data` once this settles.
   * @throws `STORAGE_FULL`; a prefix of `data` may then have been written.
   */
  append(data: Uint8Array): Promise<void>;
  /** Everything appended so far survives a crash once this resolves. */
  sync(): Promise<void>;
  /** Syncs and releases the file. Later appends throw `CLOSED`. Safe to repeat. */
  close(): Promise<void>;
}

/** The space in a {@link Storage}. */
export interface StorageSpace {
  readonly capacityBytes: number;
  readonly freeBytes: number;
}

/** What every storage factory takes. */
export interface StorageOptions {
  /** A folder that this storage alone may use. Without one, the storage is empty and temporary. */
  readonly location?: string;
}

/** What a storage's module exports by default. */
export type StorageFactory = (options?: StorageOptions) => Storage | Promise<Storage>;
