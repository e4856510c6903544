import { closeSync, openSync, readSync } from 'node:fs';
import { mkdir, open, readdir, rename, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { fileError, removeTree, ignoreMissing } from '@howdah/fs-local';
import type { Scratch, ScratchReader, ScratchWriter } from '@howdah/mr-core';

/** An attempt's scratch space in a folder of its own. */
export class DiskScratch implements Scratch {
  private readonly readers = new Set<ScratchReader>();
  private readonly handles = new Set<FileHandle>();

  constructor(
    /** The folder, which exists. */
    readonly directory: string,
  ) {}

  /** Makes the folder, and the attempt's working folder inside it. */
  static async create(directory: string): Promise<DiskScratch> {
    const scratch = new DiskScratch(directory);
    await mkdir(scratch.workDirectory, { recursive: true, mode: 0o700 }).catch(
      throwFileError(directory),
    );
    return scratch;
  }

  /** The current directory of the job's code. */
  get workDirectory(): string {
    return join(this.directory, 'work');
  }

  async create(name: string): Promise<ScratchWriter> {
    const path = join(this.directory, name);
    const handle = await open(path, 'w').catch(throwFileError(path));
    this.handles.add(handle);
    return {
      async write(data) {
        for (let written = 0; written < data.length;) {
          written += (await handle.write(data, written).catch(throwFileError(path))).bytesWritten;
        }
      },
      close: () => {
        this.handles.delete(handle);
        return handle.close().catch(throwFileError(path));
      },
    };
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

  rename(from: string, to: string): Promise<void> {
    const path = join(this.directory, from);
    return rename(path, join(this.directory, to)).catch(throwFileError(path));
  }

  delete(name: string): Promise<void> {
    return removeTree(join(this.directory, name));
  }

  async clear(keep: readonly string[] = []): Promise<void> {
    for (const reader of this.readers) reader.close();
    await Promise.allSettled([...this.handles].map((handle) => handle.close()));
    const names = (await readdir(this.directory).catch(ignoreMissing)) ?? [];
    if (!names.some((name) => keep.includes(name))) return removeTree(this.directory);
    await Promise.all(
      names.filter((name) => !keep.includes(name)).map((name) => this.delete(name)),
    );
  }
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
