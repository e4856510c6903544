import { fdatasync, fsync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { HowdahError, parentPath, type FileWriter } from '@howdah/contracts';
import { fileError, ignoreMissing } from './errors.js';
import { makeParents, syncDirectory } from './names.js';
import { fileSize } from './status.js';

/** A background sync starts after this many bytes, so that `close` has little left to wait for. */
const WRITE_BEHIND_BYTES = 8 * 1024 * 1024;

/** Makes a file and its missing parents. */
export async function createFile(
  path: string,
  overwrite: boolean,
  withParents = true,
): Promise<FileWriter> {
  if (withParents) await makeParents(path);
  // Refuses a directory, a pipe or a device.
  await fileSize(path).catch(ignoreMissing);
  return new LocalWriter(path, await open(path, overwrite ? 'w' : 'wx'));
}

class LocalWriter implements FileWriter {
  /** The first error, which every later call throws too. */
  private failure?: HowdahError;
  private closing?: Promise<void>;
  private unsyncedBytes = 0;
  private writingBehind?: Promise<void>;

  constructor(
    private readonly path: string,
    private readonly file: FileHandle,
  ) {}

  async write(data: Uint8Array): Promise<void> {
    if (this.closing) throw new HowdahError('CLOSED', `${this.path} is closed.`);
    // One `write` may take only part of the data. This goes on until all is written.
    await this.step(() => this.file.writeFile(data));
    this.unsyncedBytes += data.length;
    if (this.unsyncedBytes >= WRITE_BEHIND_BYTES) this.writingBehind ??= this.writeBehind();
  }

  close(): Promise<void> {
    return (this.closing ??= this.step(async () => {
      await this.writingBehind;
      if (this.failure) throw this.failure;
      // Yarn's file handles have no `sync`.
      await promisify(fsync)(this.file.fd);
      await this.file.close();
      await syncDirectory(parentPath(this.path));
    }));
  }

  async abort(): Promise<void> {
    this.failure ??= new HowdahError('CLOSED', `Writing ${this.path} was aborted.`);
    await this.writingBehind;
    await this.file.close().catch(() => undefined);
  }

  /** Syncs while writes go on. The kernel reports a failure only once, so it is kept. */
  private async writeBehind(): Promise<void> {
    this.unsyncedBytes = 0;
    await promisify(fdatasync)(this.file.fd).catch((error: unknown) => {
      this.failure ??= fileError(error, this.path);
    });
    this.writingBehind = undefined;
  }

  private async step(work: () => Promise<void>): Promise<void> {
    try {
      if (this.failure) throw this.failure;
      await work();
    } catch (error) {
      this.failure ??= fileError(error, this.path);
      await this.abort();
      throw this.failure;
    }
  }
}
