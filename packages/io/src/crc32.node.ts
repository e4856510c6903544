import zlib from 'node:zlib';

// Node's zlib looks for the processor's CRC instructions only when it first compresses something.
// Until then, a CRC takes five times as long.
zlib.deflateRawSync('');

/** The CRC-32 of `bytes`, continuing from `previous` when they follow earlier bytes. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  // zlib takes an array that has no memory behind it as a request to start again.
  return bytes.length === 0 ? previous : zlib.crc32(bytes, previous);
}
