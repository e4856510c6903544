/*
 * The output of a finished map: one IFile with a segment for each reducer, and an index
 * with the offset and the length of each segment, as two big-endian 64-bit numbers.
 */
import { required, type MapOutput } from '@howdah/contracts';
import { checksum, CHECKSUM_BYTES } from '@howdah/io';
import type { Scratch } from '../launcher/scratch.js';
import type { Extent } from './ifile.js';

/** The name of a map's data file. */
export const DATA_FILE = 'file.out';

const INDEX_FILE = 'file.out.index';
const INDEX_ENTRY_BYTES = 16;
const CHUNK_BYTES = 256 * 1024;

/** The scratch files that are kept after a map's attempt has ended. */
export const MAP_OUTPUT_FILES: readonly string[] = [DATA_FILE, INDEX_FILE];

/** Writes the index of the data file. */
export async function writeIndex(scratch: Scratch, extents: readonly Extent[]): Promise<void> {
  const index = new DataView(new ArrayBuffer(extents.length * INDEX_ENTRY_BYTES));
  extents.forEach(({ offset, sizeBytes }, partition) => {
    index.setBigInt64(partition * INDEX_ENTRY_BYTES, BigInt(offset));
    index.setBigInt64(partition * INDEX_ENTRY_BYTES + 8, BigInt(sizeBytes));
  });
  const file = await scratch.create(INDEX_FILE);
  await file.write(new Uint8Array(index.buffer));
  await file.close();
}

/** One reducer's segment of the data file. */
export function readMapOutput(scratch: Scratch, partition: number): MapOutput {
  const extent = readExtent(scratch, partition);
  return { sizeBytes: extent.sizeBytes, chunks: readChunks(scratch, DATA_FILE, extent) };
}

/** A checksum of a map's whole output. It is computed from the segments' checksums, so it is cheap. */
export function checksumOfMapOutput(scratch: Scratch, reduces: number): number {
  let sum = 0;
  for (let partition = 0; partition < reduces; partition++) {
    const { offset, sizeBytes } = readExtent(scratch, partition);
    const last = { offset: offset + sizeBytes - CHECKSUM_BYTES, sizeBytes: CHECKSUM_BYTES };
    for (const bytes of readChunks(scratch, DATA_FILE, last)) sum = checksum(bytes, sum);
  }
  return sum;
}

function readExtent(scratch: Scratch, partition: number): Extent {
  const [entry] = readChunks(scratch, INDEX_FILE, {
    offset: partition * INDEX_ENTRY_BYTES,
    sizeBytes: INDEX_ENTRY_BYTES,
  });
  const index = new DataView(required(entry, "a partition's entry in the index").buffer);
  return { offset: Number(index.getBigInt64(0)), sizeBytes: Number(index.getBigInt64(8)) };
}

function* readChunks(scratch: Scratch, name: string, extent: Extent): Generator<Uint8Array, void> {
  const file = scratch.open(name);
  try {
    for (let at = 0; at < extent.sizeBytes; at += CHUNK_BYTES) {
      const chunk = new Uint8Array(Math.min(CHUNK_BYTES, extent.sizeBytes - at));
      file.read(chunk, extent.offset + at);
      yield chunk;
    }
  } finally {
    file.close();
  }
}
