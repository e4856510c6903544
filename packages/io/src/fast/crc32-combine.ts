import { crc32 } from '#crc32';

/*
 * A CRC is linear, so the CRC of two pieces follows from theirs:
 *
 *   crc(A + B) = shift(crc(A), length of B) xor crc(B)
 *
 * For one length, `shift` is a table for each of the four bytes of its argument.
 */
let latest: { readonly sizeBytes: number; readonly tables: Int32Array } | undefined;

/** The CRC-32 of a run of chunks, each of `chunkBytes`, from their own big-endian CRCs. */
export function combineChecksums(sums: Uint8Array, chunkBytes: number): number {
  if (latest?.sizeBytes !== chunkBytes) {
    latest = { sizeBytes: chunkBytes, tables: shiftTables(chunkBytes) };
  }
  const { tables } = latest;
  const view = new DataView(sums.buffer, sums.byteOffset, sums.length);
  let crc = 0;
  for (let at = 0; at < sums.length; at += 4) {
    const low = tables[crc & 0xff]! ^ tables[256 + ((crc >>> 8) & 0xff)]!;
    const high = tables[512 + ((crc >>> 16) & 0xff)]! ^ tables[768 + (crc >>> 24)]!;
    crc = low ^ high ^ view.getInt32(at);
  }
  return crc >>> 0;
}

function shiftTables(sizeBytes: number): Int32Array {
  const zeros = new Uint8Array(sizeBytes);
  const tables = new Int32Array(4 * 256);
  for (let bit = 0; bit < 32; bit++) {
    const shifted = crc32(zeros, 2 ** bit) ^ crc32(zeros);
    const [table, value] = [256 * (bit >> 3), 1 << (bit & 7)];
    for (let rest = 0; rest < value; rest++) {
      tables[table + value + rest] = tables[table + rest]! ^ shifted;
    }
  }
  return tables;
}
