import { constants } from 'node:fs';
import { open, readdir, rm, stat, statfs, type FileHandle } from 'node:fs/promises';
import {
  checkByteCounts,
  HowdahError,
  STORAGE_NAME,
  type Storage,
  type StorageSpace,
  type StorageWriter,
} from '@howdah/contracts';
import { DiskWriter } from './disk-writer.js';
import type { Folder } from './folder.js';
import { lockFolder } from './lock.js';
import { renameFile, syncFile, withFile } from './system-calls.js';

const { O_APPEND, O_CREAT, O_EXCL, O_WRONLY } = constants;
/** Node takes less than 2 GiB in one read. */
const MAX_READ_BYTES = 2 ** 30;

/** A {@link Storage} over a folder. */
export class DiskStorage implements Storage {
  readonly location: string;
  private readonly openFiles = new Set<FileHandle>();
  private unlock?: () => Promise<void>;
  private closing?: Promise<void>;

  constructor(private readonly folder: Folder) {
    this.location = folder.path;
  }

  create(name: string): Promise<StorageWriter> {
    return this.openWriter(name, O_CREAT | O_EXCL);
  }

  append(name: string): Promise<StorageWriter> {
    return this.openWriter(name, 0);
  }

  async read(name: string, offset: number, length: number): Promise<Uint8Array> {
    checkByteCounts({ offset, length });
    return this.onFile(name, (path) =>
      withFile(path, 'r', (file) => readRange(file, offset, length)),
    );
  }

  size(name: string): Promise<number> {
    return this.onFile(name, async (path) => (await stat(path)).size);
  }

  async truncate(name: string, sizeBytes: number): Promise<void> {
    checkByteCounts({ sizeBytes });
    await this.onFile(name, (path) =>
      withFile(path, 'r+', async (file) => {
        const { size } = await file.stat();
        if (sizeBytes > size) {
          const problem = `${path} has ${size} bytes, so it cannot be cut to ${sizeBytes}.`;
          throw new HowdahError('INVALID_ARGUMENT', problem);
        }
        await file.truncate(sizeBytes);
        if (!this.folder.skipsSyncs) await syncFile(file);
      }),
    );
  }

  rename(from: string, to: string): Promise<void> {
    return this.onFile(from, async (path) => {
      await renameFile(path, this.folder.pathOf(to));
      await this.folder.names.noteChange().sync();
    });
  }

  delete(name: string): Promise<void> {
    return this.onFile(name, async (path) => {
      await rm(path, { force: true });
      await this.folder.names.noteChange().sync();
    });
  }

  list(): Promise<string[]> {
    return this.folder.run(this.location, async (path) => {
      const entries = await readdir(path, { withFileTypes: true });
      const files = entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
      return files.filter((name) => STORAGE_NAME.test(name));
    });
  }

  space(): Promise<StorageSpace> {
    return this.folder.run(this.location, async (path) => {
      const { bsize, blocks, bavail } = await statfs(path);
      return { capacityBytes: blocks * bsize, freeBytes: bavail * bsize };
    });
  }

  lock(): Promise<void> {
    return this.folder.run(this.location, async (path) => {
      this.unlock = await lockFolder(path);
    });
  }

  close(): Promise<void> {
    return (this.closing ??= this.release());
  }

  /** The lock is released after the last write, so that its next holder is the only writer. */
  private async release(): Promise<void> {
    await this.folder.close();
    await Promise.allSettled([...this.openFiles].map((file) => file.close()));
    await this.unlock?.();
    await this.folder.removeIfTemporary();
  }

  private openWriter(name: string, flags: number): Promise<StorageWriter> {
    return this.onFile(name, async (path) => {
      const file = await open(path, O_WRONLY | O_APPEND | flags, 0o600);
      this.openFiles.add(file);
      return new DiskWriter(this.folder, path, file, () => {
        this.openFiles.delete(file);
        return file.close();
      });
    });
  }

  private async onFile<T>(name: string, work: (path: string) => Promise<T>): Promise<T> {
    return this.folder.run(this.folder.pathOf(name), work);
  }
}

async function readRange(file: FileHandle, offset: number, length: number): Promise<Uint8Array> {
  const { size } = await file.stat();
  const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
  // Yarn's file handles read only into a Buffer.
  const buffer = Buffer.from(bytes.buffer);
  let filled = 0;
  while (filled < bytes.length) {
    const wanted = Math.min(bytes.length - filled, MAX_READ_BYTES);
    const { bytesRead } = await file.read(buffer, filled, wanted, offset + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}
