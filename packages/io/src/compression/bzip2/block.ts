/* The inner layers of a block: the Burrows-Wheeler transform, randomising, and runs of bytes. */
import { ByteWriter } from '../../byte-writer.js';
import { OUTPUT_BYTES } from '../codec.js';
import { check, type BitReader } from './bits.js';
import { derandomise } from './randomising.js';
import { readSymbols } from './symbols.js';

const CRC_POLYNOMIAL = 0x04c11db7;
const MAX_BLOCK_BYTES = 900_000;

/** In use only between two yields, so that all readers can share it. */
let scratch: Uint8Array | undefined;
let crcTable: Int32Array | undefined;

/** Yields the content of the block that follows its magic number, and returns its verified CRC. */
export function* readBlock(bits: BitReader, maxBytes: number): Generator<Uint8Array, number> {
  const storedCrc = bits.read(32) | 0;
  const isRandomised = bits.bit();
  const origin = bits.read(24);
  scratch ??= new Uint8Array(MAX_BLOCK_BYTES);
  const length = readSymbols(bits, scratch.subarray(0, maxBytes));
  check(origin < length);
  const bytes = unsort(scratch.subarray(0, length), origin);
  if (isRandomised) derandomise(bytes);

  let crc = -1;
  for (const chunk of expandRuns(bytes)) {
    crc = updateCrc(crc, chunk);
    yield chunk;
  }
  if (~crc !== storedCrc) throw new Error("a block's checksum is wrong");
  return storedCrc;
}

/**
 * Undoes the transform. `last` ends each rotation of the content, in sorted order, and the content
 * itself is row `origin`. Sorting `last` links every row to the one that starts a byte later.
 */
function unsort(last: Uint8Array, origin: number): Uint8Array {
  const starts = new Int32Array(257);
  for (const byte of last) starts[byte + 1]!++;
  for (let byte = 1; byte < 256; byte++) starts[byte]! += starts[byte - 1]!;
  const next = new Int32Array(last.length);
  for (let row = 0; row < last.length; row++) next[starts[last[row]!]!++] = row;

  const content = new Uint8Array(last.length);
  for (let i = 0, row = origin; i < content.length; i++) content[i] = last[(row = next[row]!)]!;
  return content;
}

/** After four equal bytes comes a count of more. */
function* expandRuns(bytes: Uint8Array): Generator<Uint8Array, void> {
  let out = new ByteWriter();
  for (let i = 0, run = 0; i < bytes.length; i++) {
    if (run === 4) {
      for (let left = bytes[i]!; left > 0; left--) out.writeByte(bytes[i - 1]!);
      run = 0;
    } else {
      run = run > 0 && bytes[i] === bytes[i - 1] ? run + 1 : 1;
      out.writeByte(bytes[i]!);
    }
    if (out.length > OUTPUT_BYTES - 256) {
      yield out.written();
      out = new ByteWriter(OUTPUT_BYTES);
    }
  }
  yield out.written();
}

/** CRC-32, but with each byte's highest bit first. */
function updateCrc(previous: number, bytes: Uint8Array): number {
  const table = (crcTable ??= Int32Array.from({ length: 256 }, (_, byte) => {
    let rest = byte << 24;
    for (let bit = 0; bit < 8; bit++) rest = (rest << 1) ^ (rest < 0 ? CRC_POLYNOMIAL : 0);
    return rest;
  }));
  let crc = previous;
  for (let i = 0; i < bytes.length; i++) crc = (crc << 8) ^ table[(crc >>> 24) ^ bytes[i]!]!;
  return crc;
}
