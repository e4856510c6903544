import { baseName, HowdahError, parentPath } from '@howdah/contracts';
import { chunkChecksums, readAll } from '@howdah/io';
import { checkedName } from './side-files.js';
import { storeFile, type WriteOptions } from './staging.js';
import { entryAt, placeIn, uriOf, type Entry, type Place } from './volume.js';

const CHUNK_BYTES = 512;
const MAGIC = 'crc\0';

/** The place of a file's checksum file, `.<name>.crc`. */
export function crcFileOf({ volume, path }: Place): Place {
  return placeIn({ volume, path: parentPath(path) }, `.${baseName(path)}.crc`);
}

/**
 * Whether `entry` is the checksum file of a file beside it, which a copy with `-crc` writes again.
 * @throws `ALREADY_EXISTS` if it has the name of one, but holds something else.
 */
export async function isRewrittenCrcFile(entry: Entry): Promise<boolean> {
  const { volume, path, type } = entry;
  const name = checkedName(path);
  if (name === undefined || /^\.\.?$/.test(name)) return false;
  const checked = await entryAt(placeIn({ volume, path: parentPath(path) }, name));
  if (checked?.type !== 'file') return false;
  const start = type === 'file' && (await readAll(volume.read(path, { length: MAGIC.length })));
  if (start && Buffer.from(MAGIC).equals(start)) return true;
  const problem = `${uriOf(entry)} is not a checksum file, but -crc would write one under its name.`;
  throw new HowdahError('ALREADY_EXISTS', `${problem} Rename it, or leave -crc out.`);
}

/** Writes a file's checksum file, by which Hadoop's local file system verifies it. */
export function storeCrcFile(file: Place, options: WriteOptions): Promise<void> {
  return storeFile(checksumsOf(file.volume.read(file.path)), crcFileOf(file), {
    ...options,
    onBytes: undefined,
  });
}

/** `crc\0`, the size of a chunk, and the CRC-32 of each chunk. */
async function* checksumsOf(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const header = Buffer.from(`${MAGIC}size`);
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
