/*
 * Snappy's own framing, as the libraries of Go and Python write it. A chunk is a byte for its type,
 * three for its length, and then that much. The first is an identifier, and each that holds data
 * starts with a checksum of its content.
 */
import { readUtf8 } from '../text.js';
import type { DecompressPiece } from './hadoop-framing.js';
import { littleEndian, type Parsing, type Source } from './parser.js';

/** The type of the first chunk. In Hadoop's framing this byte would open a negative length. */
export const IDENTIFIER = 0xff;

const COMPRESSED = 0x00;
const STORED = 0x01;
const FIRST_SKIPPABLE = 0x80;
const MAX_CONTENT_BYTES = 64 * 1024;

let crc32c: (bytes: Uint8Array) => number;

/** Loads the checksum that {@link readSnappyStream} needs. */
export async function loadCrc32c(): Promise<void> {
  crc32c = (await import('crc-32/crc32c.js')).default.buf;
}

/** Reads Snappy's own framing. */
export function* readSnappyStream(source: Source, decompressPiece: DecompressPiece): Parsing {
  while (yield* source.has(1)) {
    const header = yield* source.take(4);
    const type = header[0]!;
    const chunk = yield* source.take(littleEndian(header.subarray(1)));
    if (type === COMPRESSED || type === STORED) {
      const data = chunk.subarray(4);
      const content = type === COMPRESSED ? decompressPiece(data, MAX_CONTENT_BYTES) : data;
      if (littleEndian(chunk.subarray(0, 4)) !== masked(crc32c(content)))
        throw new Error('its checksum is wrong');
      yield content;
    } else if (type === IDENTIFIER ? readUtf8(chunk) !== 'sNaPpY' : type < FIRST_SKIPPABLE) {
      throw new Error('a header in it is wrong');
    }
  }
}

/** A CRC is stored rotated and offset, since one over data that holds its own CRC is weak. */
function masked(crc: number): number {
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}
