/*
 * A hash table of the short pairs that `src/sort/fast/short-pairs.ts` packs. A slot holds the whole
 * pair, so finding it takes one read from memory, where an entry takes two.
 */
import { allocate } from './bytes';
import { Entry, mix } from './entry';
import { prefetch } from './prefetch';

@unmanaged
class Slot {
  /** The last 8 bytes of the key. */
  low: u64;
  /** The number, and then the 3 bytes of the key before those. */
  high: u32;
  /** How many times it was emitted, or 0 in an empty slot. */
  count: i32;
}

const SLOT_BYTES = 16;
const MAX_BATCH_PAIRS = 256;
const MAX_LOAD = 0.7;
/** The table is emptied after so many pairs, so that no count overflows. */
const MAX_PAIRS = 1 << 30;
/** As `Tag` of `@howdah/io`. */
const NUMBER_TAG = 4;
const STRING_TAG = 6;

const BATCH = memory.data(MAX_BATCH_PAIRS * SLOT_BYTES);
const HOMES = memory.data(4 * MAX_BATCH_PAIRS);

let slots: usize = 0;
let slotCount = 0;
let countedPairs = 0;
/** How many distinct pairs it holds. */
export let shortPairCount = 0;

/** Allocates a table of at most `mostBytes`, unless that is too small for a batch. */
export function startShortPairs(mostBytes: i32): void {
  slotCount = 2 * MAX_BATCH_PAIRS;
  while (2 * slotCount * SLOT_BYTES <= mostBytes) slotCount *= 2;
  slots = allocate(slotCount * SLOT_BYTES);
}

/** Where the caller puts a batch of pairs, laid out as slots. */
export function shortBatchAddress(): usize {
  return BATCH;
}

/** Counts a batch, and tells whether there is room for another. */
export function countShortPairs(count: i32): bool {
  for (let i = 0; i < count; i++) store<u32>(HOMES + 4 * i, hashOf(pairAt(i)));
  for (let i = 0; i < count; i++) prefetch(changetype<usize>(slotAt(load<u32>(HOMES + 4 * i))));
  for (let i = 0; i < count; i++) countPair(pairAt(i), load<u32>(HOMES + 4 * i));
  countedPairs += count;
  return shortPairCount + MAX_BATCH_PAIRS <= MAX_LOAD * slotCount && countedPairs < MAX_PAIRS;
}

/** Empties the table into entries, from the address `to` on. */
export function writeShortPairs(to: usize): void {
  for (let i = 0; shortPairCount > 0; i++) {
    const slot = slotAt(i);
    if (slot.count === 0) continue;
    serialise(slot, Entry.at(to));
    to += Entry.at(to).sizeBytes;
    slot.count = 0;
    shortPairCount--;
  }
  countedPairs = 0;
}

function countPair(pair: Slot, home: u32): void {
  let slot = slotAt(home);
  for (let i = home + 1; slot.count !== 0; slot = slotAt(i++)) {
    if (slot.low !== pair.low || slot.high !== pair.high) continue;
    slot.count++;
    return;
  }
  slot.low = pair.low;
  slot.high = pair.high;
  slot.count = 1;
  shortPairCount++;
}

/** Writes what the default codecs would, and zeros up to the entry's end. */
function serialise(slot: Slot, entry: Entry): void {
  const packed = v128.load(changetype<usize>(slot));
  const keyLength = popcnt(i8x16.bitmask(i8x16.ne(packed, i8x16.splat(0))) & 0x7ff);
  // The key's last byte is the lowest. A negative place gives a zero.
  const steps = i8x16(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
  const places = i8x16.sub(i8x16.splat(i8(keyLength)), steps);
  store<u8>(entry.keyStart, STRING_TAG);
  v128.store(entry.keyStart + 1, i8x16.swizzle(packed, places));
  entry.count = slot.count;
  entry.keyLength = 1 + keyLength;

  // As `writeOrderedNumber`: the highest bytes of a double, with the sign bit set and no final zero.
  const number = u32(reinterpret<u64>(f64(slot.high >> 24)) >> 32) | 0x80000000;
  store<u32>(entry.keyEnd, NUMBER_TAG | (bswap(number) << 8));
  entry.valueLength = 5 - (ctz(number) >> 3);
}

function hashOf(pair: Slot): u32 {
  return u32(mix(mix(0, pair.low), pair.high));
}

function pairAt(index: i32): Slot {
  return changetype<Slot>(BATCH + index * SLOT_BYTES);
}

function slotAt(index: u32): Slot {
  return changetype<Slot>(slots + (index & (slotCount - 1)) * SLOT_BYTES);
}
