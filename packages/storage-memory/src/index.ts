/**
 * A storage held in memory. Its `crash()` shows what a power cut would leave.
 *
 * @example
 * ```ts
 * import { memory } from '@howdah/storage-memory';
 *
 * const storage = memory();
 * const edits = await storage.create('edits');
 * await edits.append(Uint8Array.of(1, 2));
 * await edits.sync();
 * await edits.append(Uint8Array.of(3));
 *
 * const afterwards = await storage.crash();
 * console.log(await afterwards.size('edits')); // 2
 * ```
 *
 * @packageDocumentation
 */
import { HowdahError, type Storage, type StorageOptions } from '@howdah/contracts';
import { MemoryStorage } from './memory-storage.js';

/** What {@link memory} takes. A `location` is ignored, since memory cannot be opened again. */
export interface MemoryOptions extends StorageOptions {
  /** How much it holds before `STORAGE_FULL`. By default 1 TiB, which in practice is no limit. */
  readonly capacityBytes?: number;
}

/** A {@link Storage} that has the `crash` capability. */
export interface CrashableStorage extends Storage {
  /** Loses all that was not synced, and resolves to what is left. */
  crash(): Promise<CrashableStorage>;
}

/**
 * A new, empty storage in memory, for tests and examples. Closing it discards its files.
 *
 * @example
 * ```ts
 * const nameNode = await startNameNode(environment, { storages: [memory()] });
 * ```
 *
 * @see [The storage spec](manual:spec/storage), from [STORE-1](manual:spec/storage#store-1) on
 * @see [Stored formats](manual:storage-formats)
 */
export function memory({ capacityBytes = 2 ** 40 }: MemoryOptions = {}): CrashableStorage {
  if (!Number.isSafeInteger(capacityBytes) || capacityBytes < 0) {
    const problem = `capacityBytes must be a whole number, 0 or more, not ${capacityBytes}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  return new MemoryStorage(capacityBytes, new Map());
}

/** The same as {@link memory}. An adapter that is loaded by name is its module's default export. */
export default memory;
