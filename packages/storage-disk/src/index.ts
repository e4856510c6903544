/**
 * A storage in a folder on disk: one file for each name, made durable with `fsync`.
 *
 * @example
 * ```ts
 * import { disk } from '@howdah/storage-disk';
 *
 * const storage = disk({ location: 'cluster/namenode' });
 * await storage.lock();
 * const edits = await storage.create('edits');
 * await edits.append(Uint8Array.of(1, 2, 3));
 * await edits.close(); // From here on, a power cut loses nothing.
 * await storage.close();
 * ```
 *
 * @packageDocumentation
 */
import { HowdahError, type Storage, type StorageOptions } from '@howdah/contracts';
import { DiskStorage } from './disk-storage.js';
import { Folder } from './folder.js';

// For programs that keep files of their own beside a storage, as a cluster's folder does.
export { lockFolder, lockHolder } from './lock.js';
export { hasOwners, renameFile, setMode, syncFile, syncFolder, withFile } from './system-calls.js';

/** The options of {@link disk}. */
export interface DiskOptions extends StorageOptions {
  /** Nothing is made durable. It is for a folder that nobody would open after a power cut. */
  readonly skipsSyncs?: boolean;
}

/**
 * Opens the folder at `location`, creating it if necessary, and lets only its owner enter it. Without
 * a location it makes a temporary folder, which `close` removes.
 *
 * @example
 * ```ts
 * const storages = [disk({ location: 'name1' }), disk({ location: 'name2' })];
 * const nameNode = await startNameNode(environment, { storages });
 * ```
 *
 * @see [The storage spec](manual:spec/storage), from [STORE-1](manual:spec/storage#store-1) on
 * @see [Stored formats](manual:storage-formats)
 */
export function disk({ location, skipsSyncs = false }: DiskOptions = {}): Storage {
  if (location === '') {
    throw new HowdahError('INVALID_ARGUMENT', 'location is empty. Name a folder, or leave it out.');
  }
  return new DiskStorage(
    location === undefined ? Folder.temporary(skipsSyncs) : Folder.at(location, skipsSyncs),
  );
}

/** The same as {@link disk}. An adapter that is loaded by name is its module's default export. */
export default disk;
