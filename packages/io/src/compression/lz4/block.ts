/*
 * An LZ4 block is a run of sequences. Each has a token that holds two lengths, then literal bytes,
 * then how far back a match starts in the output. The last has only literals. The decoder is Howdah's
 * own. The libraries need a compiler, or read damaged blocks as zeros, or can neither follow a match
 * into the block before nor read a frame piece by piece.
 */
import { copyBytes } from '../../fast/short-copies.js';

/** How far back a match may start. */
export const WINDOW_BYTES = 64 * 1024;

const MIN_MATCH_BYTES = 4;
/** A length of this much in a token goes on in the bytes that follow. */
const LONG = 15;
/** At best, one byte stands for this many. */
const MAX_RATIO = 255;

/**
 * Decompresses a block. It throws if the block is damaged, or holds more than `maxBytes`.
 * @param earlier - What came before the block, if its matches may reach there.
 */
export function decompressLz4Block(
  block: Uint8Array,
  maxBytes: number,
  earlier: Uint8Array = new Uint8Array(0),
): Uint8Array {
  const out = new Uint8Array(earlier.length + Math.min(maxBytes, MAX_RATIO * block.length));
  out.set(earlier);
  let end = earlier.length;
  let at = 0;

  function nextByte(): number {
    if (at >= block.length) throw damaged();
    return block[at++]!;
  }

  function readLength(inToken: number): number {
    let length = inToken;
    for (let byte = inToken === LONG ? 255 : 0; byte === 255; length += byte) byte = nextByte();
    return length;
  }

  for (;;) {
    const token = nextByte();
    const literalBytes = readLength(token >> 4);
    if (at + literalBytes > block.length || end + literalBytes > out.length) throw damaged();
    copyBytes(block, at, at + literalBytes, out, end);
    at += literalBytes;
    end += literalBytes;
    if (at === block.length) return out.subarray(earlier.length, end);

    const distance = nextByte() | (nextByte() << 8);
    const matchEnd = end + MIN_MATCH_BYTES + readLength(token & LONG);
    if (distance === 0 || distance > end || matchEnd > out.length) throw damaged();
    // Byte by byte, since a match may run on into its own output.
    for (; end < matchEnd; end++) out[end] = out[end - distance]!;
  }
}

function damaged(): Error {
  return new Error('a block is damaged');
}
