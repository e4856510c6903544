import { closeSync, mkdirSync, openSync, readdirSync, readSync, renameSync } from 'node:fs';
import { writeFile, writeFileSync } from 'node:fs';
import { rmdir, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HowdahError } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { fileError, removeTree, ignoreMissing } from '@howdah/fs-local';
import type { Scratch, ScratchReader, ScratchWriter } from '@howdah/mr-core';

const WORK = 'work';
/** From this size on, another thread writes while the task goes on. */
const LARGE_WRITE_BYTES = 32 * 1024;

/**
 * An attempt's scratch space in a folder of its own. Its quick calls are synchronous, since handing
 * one to another thread costs several times as much as the call.
 */
export class DiskScratch implements Scratch {
  private readonly readers = new Set<ScratchReader>();
  private readonly writers = new Set<ScratchWriter>();
  /** What the last {@link clear} left, unless a file has been made since. */
  private kept?: string[];
  /** The removal of an empty working folder, which only the next {@link clear} waits for. */
  private removingWork?: Promise<void>;

  constructor(
    /** The folder, which exists. */
    readonly directory: string,
  ) {}

  /** Makes the folder, and the attempt's working folder inside it. */
  static async create(directory: string): Promise<DiskScratch> {
    const scratch = new DiskScratch(directory);
    withPath(directory, () => mkdirSync(scratch.workDirectory, { recursive: true, mode: 0o700 }));
    return scratch;
  }

  /** The current directory of the job's code. */
  get workDirectory(): string {
    return join(this.directory, WORK);
  }

  async create(name: string): Promise<ScratchWriter> {
    const path = join(this.directory, name);
    const descriptor = withPath(path, () => openSync(path, 'w'));
    this.kept = undefined;
    let writing: Promise<void> | undefined;
    const writer: ScratchWriter = {
      write: async (data) => {
        if (!this.writers.has(writer)) throw new HowdahError('CLOSED', `${path} is closed.`);
        if (data.length < LARGE_WRITE_BYTES) withPath(path, () => writeFileSync(descriptor, data));
        else await (writing = promisify(writeFile)(descriptor, data)).catch(throwFileError(path));
      },
      close: async () => {
        if (!this.writers.delete(writer)) return;
        // After a kill, a write may still be using the descriptor.
        await writing?.catch(() => undefined);
        withPath(path, () => closeSync(descriptor));
      },
    };
    this.writers.add(writer);
    return writer;
  }

  open(name: string): ScratchReader {
    const path = join(this.directory, name);
    const descriptor = withPath(path, () => openSync(path, 'r'));
    const reader: ScratchReader = {
      read: (into, offset) => {
        // A closed descriptor's number may by now be another file's.
        if (!this.readers.has(reader)) throw new HowdahError('CLOSED', `${path} is closed.`);
        for (let filled = 0; filled < into.length;) {
          const count = withPath(path, () =>
            readSync(descriptor, into, filled, into.length - filled, offset + filled),
          );
          if (count === 0) throw new HowdahError('CORRUPT_DATA', `${path} ends too soon.`);
          filled += count;
        }
      },
      close: () => {
        if (this.readers.delete(reader)) closeSync(descriptor);
      },
    };
    this.readers.add(reader);
    return reader;
  }

  async rename(from: string, to: string): Promise<void> {
    const path = join(this.directory, from);
    this.kept = undefined;
    withPath(path, () => renameSync(path, join(this.directory, to)));
  }

  delete(name: string): Promise<void> {
    const path = join(this.directory, name);
    return name === WORK ? removeFolder(path) : unlink(path).catch(() => removeTree(path));
  }

  async clear(keep: readonly string[] = []): Promise<void> {
    for (const reader of this.readers) reader.close();
    await Promise.allSettled([...this.writers].map((writer) => writer.close()));
    await this.removingWork;
    const names = this.kept ?? namesIn(this.directory);
    this.kept = names.filter((name) => keep.includes(name));
    const unwanted = new Set(names.filter((name) => !keep.includes(name)));
    // Removing a folder may wait longer for the disk than a short map runs.
    if (this.kept.length > 0 && isEmptyFolder(this.workDirectory) && unwanted.delete(WORK))
      this.removingWork = this.delete(WORK).catch(ignore);
    await Promise.all([...unwanted].map((name) => this.delete(name)));
    if (this.kept.length === 0) await removeFolder(this.directory);
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    ignoreMissing(error);
    return [];
  }
}

/** A job may have made its folder unreadable, which must not stop the removal. */
function isEmptyFolder(path: string): boolean {
  try {
    return readdirSync(path).length === 0;
  } catch {
    return false;
  }
}

/** Removes a folder that is most likely empty. That is not quick: it may wait for the disk. */
function removeFolder(path: string): Promise<void> {
  return rmdir(path).catch(() => removeTree(path));
}

function throwFileError(path: string): (cause: unknown) => never {
  return (cause) => {
    throw fileError(cause, path);
  };
}

function withPath<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw fileError(cause, path);
  }
}
