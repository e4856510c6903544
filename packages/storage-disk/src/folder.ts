import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { checkStorageName, HowdahError } from '@howdah/contracts';
import { isErrno, storageError } from './errors.js';
import { NameSyncer } from './name-syncer.js';
import { setMode, syncFolder, syncFolderNow } from './system-calls.js';

/** A storage's folder, and the work that is under way in it. */
export class Folder {
  /** Syncing a file saves its bytes. Its name is saved only by syncing the folder. */
  readonly names = new NameSyncer(async () => {
    if (!this.skipsSyncs) await syncFolder(this.path);
  });
  private readonly running = new Set<Promise<unknown>>();
  private isClosed = false;

  private constructor(
    /** Always absolute. */
    readonly path: string,
    private readonly isTemporary: boolean,
    readonly skipsSyncs: boolean,
  ) {}

  /** A new folder, which only its owner can enter. */
  static temporary(skipsSyncs: boolean): Folder {
    try {
      return new Folder(mkdtempSync(join(absolute(tmpdir()), 'howdah-storage-')), true, skipsSyncs);
    } catch (error) {
      throw storageError(error, tmpdir());
    }
  }

  /** The folder at `location`, which from now on only its owner can enter. */
  static at(location: string, skipsSyncs: boolean): Folder {
    let path = location;
    try {
      path = absolute(location);
      const firstMade = mkdirSync(path, { recursive: true, mode: 0o700 });
      setMode(path, 0o700);
      // A file is only as durable as the names of the folders above it.
      for (let made = path; firstMade && made.startsWith(firstMade); made = dirname(made)) {
        if (!skipsSyncs) syncFolderNow(dirname(made));
      }
      return new Folder(path, false, skipsSyncs);
    } catch (error) {
      if (!isErrno(error, 'EEXIST', 'ENOTDIR')) throw storageError(error, path);
      throw new HowdahError('NOT_A_DIRECTORY', `${path} cannot be a folder: a file is in the way.`);
    }
  }

  pathOf(name: string): string {
    checkStorageName(name);
    return join(this.path, name);
  }

  /** Does `work` on `path` unless the storage is closed, and turns its errors into the port's. */
  async run<T>(path: string, work: (path: string) => Promise<T>): Promise<T> {
    if (this.isClosed) throw new HowdahError('CLOSED', `The storage in ${this.path} is closed.`);
    const result = work(path);
    this.running.add(result);
    try {
      return await result;
    } catch (error) {
      throw storageError(error, path);
    } finally {
      this.running.delete(result);
    }
  }

  /** Refuses new work, and waits for the work under way. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.running);
  }

  /** Removes it, unless someone chose its location. */
  async removeIfTemporary(): Promise<void> {
    if (this.isTemporary) await rm(this.path, { recursive: true, force: true });
  }
}

/** Only the system knows where `..` leads, since it may follow a link. */
function absolute(path: string): string {
  return resolve(path.replace(/^(.*\/)?\.\.(?=\/|$)/s, (up) => realpathSync.native(up)));
}
