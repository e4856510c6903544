import { fdatasync, fstatSync, fsync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import {
  checkByteCounts,
  HowdahError,
  parentPath,
  type ByteRange,
  type FileWriter,
} from '@howdah/contracts';
import { fileError, ignoreMissing } from './errors.js';
import { makeParents, syncDirectory } from './names.js';
import { readOneVersion } from './one-version.js';
import { fileSize } from './status.js';

const CHUNK_BYTES = 1024 * 1024;
const MAX_PAGE_BYTES = 64 * 1024;
/** A background sync starts after this many bytes, so that `close` has little left to wait for. */
const WRITE_BEHIND_BYTES = 8 * 1024 * 1024;

/** A range of a file. */
export async function* readFile(path: string, range: ByteRange): AsyncGenerator<Uint8Array> {
  const { offset = 0, length = Infinity } = range;
  checkByteCounts({ offset, length });
  // It is checked before it is opened, since opening a pipe waits for a writer.
  await fileSize(path);
  const file = await open(path, 'r');
  try {
    yield* readOneVersion(file, path, [offset, offset + length], readRange);
  } finally {
    await file.close();
  }
}

/** The disk fetches each chunk while the caller works on the one before. */
async function* readRange(
  file: FileHandle,
  offset: number,
  limit: number,
): AsyncGenerator<Uint8Array> {
  const { size, blocks } = fstatSync(file.fd);
  // A file that takes no room may be generated as it is read: /proc says 0 bytes, and /sys a page.
  const isSizeKnown = size > 0 && (blocks > 0 || size > MAX_PAGE_BYTES);
  const end = Math.min(limit, isSizeKnown ? size : Infinity);
  const chunkAt = (position: number): Promise<Uint8Array> =>
    readChunk(file, position, Math.min(end - position, isSizeKnown ? CHUNK_BYTES : MAX_PAGE_BYTES));
  let ahead = chunkAt(offset);
  for (let position = offset, chunk; (chunk = await ahead).length > 0;) {
    position += chunk.length;
    ahead = chunkAt(position);
    // If it fails, the next iteration throws, if there is one.
    ahead.catch(() => undefined);
    yield chunk;
  }
}

async function readChunk(file: FileHandle, position: number, length: number): Promise<Uint8Array> {
  if (length <= 0) return new Uint8Array(0);
  const buffer = Buffer.allocUnsafeSlow(length);
  const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
  return new Uint8Array(buffer.buffer, 0, bytesRead);
}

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
