/* Quick calls are made in this thread, since handing one to another costs several times as much as the call. */
import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs';
import { checkByteCounts, type ByteRange } from '@howdah/contracts';
import { readOneVersion } from './one-version.js';
import { fileSize } from './status.js';

const CHUNK_BYTES = 1024 * 1024;
const MAX_PAGE_BYTES = 64 * 1024;
/** From this size on, another thread reads while the caller goes on. */
const LARGE_READ_BYTES = 32 * 1024;

/** A range of a file. */
export async function* readFile(path: string, range: ByteRange): AsyncGenerator<Uint8Array> {
  const { offset = 0, length = Infinity } = range;
  checkByteCounts({ offset, length });
  // It is checked before it is opened, since opening a pipe waits for a writer.
  await fileSize(path);
  const descriptor = openSync(path, 'r');
  try {
    yield* readOneVersion(descriptor, path, [offset, offset + length], readRange);
  } finally {
    closeSync(descriptor);
  }
}

/** The disk fetches each chunk while the caller works on the one before. */
async function* readRange(
  descriptor: number,
  offset: number,
  limit: number,
): AsyncGenerator<Uint8Array> {
  const { size, blocks } = fstatSync(descriptor);
  // A file that takes no room may be generated as it is read: /proc says 0 bytes, and /sys a page.
  const isSizeKnown = size > 0 && (blocks > 0 || size > MAX_PAGE_BYTES);
  const end = Math.min(limit, isSizeKnown ? size : Infinity);
  const chunkBytes = isSizeKnown ? CHUNK_BYTES : MAX_PAGE_BYTES;
  const chunkAt = (position: number): Promise<Uint8Array> =>
    readChunk(descriptor, position, Math.min(end - position, chunkBytes));
  let ahead = chunkAt(offset);
  try {
    for (let position = offset, chunk; (chunk = await ahead).length > 0;) {
      position += chunk.length;
      ahead = chunkAt(position);
      // If it fails, the next iteration throws, if there is one.
      ahead.catch(() => undefined);
      yield chunk;
    }
  } finally {
    // A caller that stops early closes the descriptor next, and its number may then be another file's.
    await ahead.catch(() => undefined);
  }
}

async function readChunk(
  descriptor: number,
  position: number,
  length: number,
): Promise<Uint8Array> {
  if (length <= 0) return new Uint8Array(0);
  const buffer = Buffer.allocUnsafeSlow(length);
  const count =
    length < LARGE_READ_BYTES
      ? readSync(descriptor, buffer, 0, length, position)
      : await readInThread(descriptor, buffer, position);
  return new Uint8Array(buffer.buffer, 0, count);
}

function readInThread(descriptor: number, into: Uint8Array, position: number): Promise<number> {
  return new Promise((resolve, reject) =>
    read(descriptor, into, { position }, (error, count) =>
      error ? reject(error) : resolve(count),
    ),
  );
}
