import CRC32 from 'crc-32';

/** The CRC-32 of `bytes`, continuing from `previous` when they follow earlier bytes. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  return CRC32.buf(bytes, previous) >>> 0;
}
