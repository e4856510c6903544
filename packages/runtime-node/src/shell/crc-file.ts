import { baseName, parentPath } from '@howdah/contracts';
import { chunkChecksums } from '@howdah/io';
import { storeFile, type WriteOptions } from './staging.js';
import { placeIn, type Place } from './volume.js';

const CHUNK_BYTES = 512;

/** Writes `.<name>.crc` beside a file, by which Hadoop's local file system verifies it. */
export function storeCrcFile({ volume, path }: Place, options: WriteOptions): Promise<void> {
  const target = placeIn({ volume, path: parentPath(path) }, `.${baseName(path)}.crc`);
  return storeFile(checksumsOf(volume.read(path)), target, { ...options, onBytes: undefined });
}

/** `crc\0`, the size of a chunk, and the CRC-32 of each chunk. */
async function* checksumsOf(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const header = Buffer.from('crc\0size');
  header.writeUInt32BE(CHUNK_BYTES, 4);
  yield header;
  let rest = Buffer.alloc(0);
  for await (const piece of pieces) {
    const bytes = Buffer.concat([rest, piece]);
    const wholeBytes = bytes.length - (bytes.length % CHUNK_BYTES);
    yield chunkChecksums(bytes.subarray(0, wholeBytes), CHUNK_BYTES);
    rest = bytes.subarray(wholeBytes);
  }
  yield chunkChecksums(rest, CHUNK_BYTES);
}
