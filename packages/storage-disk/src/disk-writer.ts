import type { FileHandle } from 'node:fs/promises';
import { HowdahError, type StorageWriter } from '@howdah/contracts';
import type { Folder } from './folder.js';

/** A {@link StorageWriter} over a file that is open for appending. */
export class DiskWriter implements StorageWriter {
  /** True at first: the file's last writer may have died before it synced. */
  private isDirty = true;
  private isNameSynced = false;
  private syncFailure?: unknown;
  private closing?: Promise<void>;

  constructor(
    private readonly folder: Folder,
    private readonly path: string,
    private readonly file: FileHandle,
    private readonly release: () => Promise<void>,
  ) {}

  append(data: Uint8Array): Promise<void> {
    return this.run(() => {
      this.isDirty = true;
      // One `write` may take only part of the data. This goes on until all is written.
      return this.file.appendFile(data);
    });
  }

  sync(): Promise<void> {
    return this.run(() => this.flush());
  }

  close(): Promise<void> {
    return (this.closing ??= this.run(() => this.flush().finally(this.release)));
  }

  private async flush(): Promise<void> {
    // After a failed sync the kernel may drop the bytes, and call the next sync a success.
    if (this.syncFailure) throw this.syncFailure;
    try {
      if (this.isDirty) await this.file.sync();
      this.isDirty = false;
      if (!this.isNameSynced) await this.folder.sync();
      this.isNameSynced = true;
    } catch (error) {
      throw (this.syncFailure = error);
    }
  }

  private async run(work: () => Promise<void>): Promise<void> {
    if (this.closing) throw new HowdahError('CLOSED', `${this.path} is closed.`);
    await this.folder.run(this.path, work);
  }
}
