/* The outer layers of a block: Huffman codes, over runs of zeros, over a move-to-front list. */
import { check, type BitReader } from './bits.js';

const MAX_CODE_BITS = 20;
/** The code may change after this many symbols. */
const GROUP_SYMBOLS = 50;

/** A canonical Huffman code: those of one length are consecutive numbers, in symbol order. */
interface Code {
  /** How many codes have each length. */
  readonly counts: readonly number[];
  /** The symbols, in the order of their codes. */
  readonly symbols: readonly number[];
}

/** Decodes a block's symbols into `out`, and returns how many bytes they stand for. */
export function readSymbols(bits: BitReader, out: Uint8Array): number {
  const recent = readBytesInUse(bits);
  const endSymbol = recent.length + 1;
  const codeCount = bits.read(3);
  check(recent.length > 0 && codeCount >= 2 && codeCount <= 6);
  const selectors = readSelectors(bits, codeCount);
  const codes = Array.from({ length: codeCount }, () => readCode(bits, endSymbol + 1));

  let length = 0;
  let weight = 1;
  for (const selector of selectors) {
    for (let i = 0; i < GROUP_SYMBOLS; i++) {
      const symbol = readSymbol(bits, codes[selector]!);
      if (symbol === endSymbol) return length;
      // Symbols 0 and 1 are the digits 1 and 2 of a count, in base two, of the latest byte again.
      const count = symbol < 2 ? (symbol + 1) * weight : 1;
      const byte = symbol < 2 ? recent[0]! : moveToFront(recent, symbol - 1);
      weight = symbol < 2 ? 2 * weight : 1;
      check(length + count <= out.length);
      for (const end = length + count; length < end;) out[length++] = byte;
    }
  }
  throw new Error('a block has no end');
}

/** Sixteen bits tell which ranges of sixteen bytes are used, and sixteen more tell each of those. */
function readBytesInUse(bits: BitReader): number[] {
  const setBits = (): number[] => [...Array(16).keys()].filter(() => bits.bit());
  return setBits().flatMap((high) => setBits().map((low) => 16 * high + low));
}

/** Which code each group uses, as places in a move-to-front list, in unary. */
function readSelectors(bits: BitReader, codeCount: number): number[] {
  const recent = [...Array(codeCount).keys()];
  return Array.from({ length: bits.read(15) }, () => {
    let place = 0;
    while (bits.bit()) check(++place < codeCount);
    return moveToFront(recent, place);
  });
}

/** Each symbol's length is the last one's, changed in steps of one. */
function readCode(bits: BitReader, symbolCount: number): Code {
  const byLength = Array.from({ length: MAX_CODE_BITS + 1 }, (): number[] => []);
  let length = bits.read(5);
  for (let symbol = 0; symbol < symbolCount; symbol++) {
    while (bits.bit()) length += bits.bit() ? -1 : 1;
    check(length >= 1 && length <= MAX_CODE_BITS);
    byLength[length]!.push(symbol);
  }
  return { counts: byLength.map((symbols) => symbols.length), symbols: byLength.flat() };
}

function readSymbol(bits: BitReader, { counts, symbols }: Code): number {
  let rank = 0;
  let shorter = 0;
  for (let length = 1; length <= MAX_CODE_BITS; length++) {
    rank = 2 * rank + bits.bit();
    if (rank < counts[length]!) return symbols[shorter + rank]!;
    rank -= counts[length]!;
    shorter += counts[length]!;
  }
  throw new Error('a block holds an unknown code');
}

function moveToFront(list: number[], place: number): number {
  const item = list[place]!;
  for (let i = place; i > 0; i--) list[i] = list[i - 1]!;
  return (list[0] = item);
}
