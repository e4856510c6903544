import { stat, type FileHandle } from 'node:fs/promises';
import { checkBytes, HowdahError, type StorageWriter } from '@howdah/contracts';
import type { Folder } from './folder.js';
import type { NameChange } from './name-syncer.js';
import { syncData, syncFile } from './system-calls.js';

/** A background sync starts after this many bytes, so that the next `sync` has little left to do. */
const WRITE_BEHIND_BYTES = 8 * 1024 * 1024;

/** A {@link StorageWriter} over a file that is open for appending. */
export class DiskWriter implements StorageWriter {
  /** True at first: the file's last writer may have died before it synced. */
  private isDirty = true;
  /** Noted even for an old file, whose last writer may have died before its name was synced. */
  private readonly nameChange: NameChange;
  private syncFailure?: unknown;
  private unsyncedBytes = 0;
  private writingBehind?: Promise<void>;
  private inode?: bigint;
  private closing?: Promise<void>;

  constructor(
    private readonly folder: Folder,
    private readonly path: string,
    private readonly file: FileHandle,
    private readonly release: () => Promise<void>,
  ) {
    this.nameChange = folder.names.noteChange();
  }

  append(data: Uint8Array): Promise<void> {
    return this.run(async () => {
      checkBytes(data, 'append');
      this.isDirty = true;
      // One `write` may take only part of the data. This goes on until all is written.
      await this.file.appendFile(data);
      if (this.folder.skipsSyncs) return;
      this.unsyncedBytes += data.length;
      if (this.unsyncedBytes >= WRITE_BEHIND_BYTES) this.writingBehind ??= this.writeBehind();
    });
  }

  sync(): Promise<void> {
    return this.run(() => this.flush());
  }

  close(): Promise<void> {
    return (this.closing ??= this.run(() => this.flush().finally(this.release)));
  }

  /** Syncs while appends go on. The kernel reports a failure only once, so it is kept. */
  private async writeBehind(): Promise<void> {
    this.unsyncedBytes = 0;
    await this.run(() => syncData(this.file)).catch((error) => (this.syncFailure ??= error));
    this.writingBehind = undefined;
  }

  private async flush(): Promise<void> {
    if (this.folder.skipsSyncs) return;
    await this.writingBehind;
    // After a failed sync the kernel may drop the bytes, and report that the next sync succeeded.
    if (this.syncFailure) throw this.syncFailure;
    try {
      if (this.isDirty) await Promise.all([syncFile(this.file), this.checkStillAtPath()]);
      this.isDirty = false;
      this.unsyncedBytes = 0;
      await this.nameChange.sync();
    } catch (error) {
      throw (this.syncFailure = error);
    }
  }

  /** The system lets a file be written and synced after it has been deleted, or moved away. */
  private async checkStillAtPath(): Promise<void> {
    this.inode ??= (await this.file.stat({ bigint: true })).ino;
    if ((await stat(this.path, { bigint: true })).ino === this.inode) return;
    throw new HowdahError('IO_ERROR', `${this.path} was replaced while it was being written.`);
  }

  private async run(work: () => Promise<void>): Promise<void> {
    if (this.closing) throw new HowdahError('CLOSED', `${this.path} is closed.`);
    await this.folder.run(this.path, work);
  }
}
