/*
 * Without this file, the benchmark's sort takes 10% longer, and its word count 7%.
 *
 * A read that misses the processor's cache takes as long as a thousand instructions. In the loop that
 * needs the data, such reads would happen one after another. In these loops no read depends on
 * another, so the processor overlaps them, eight to a step. The values that are read are not used.
 */
import { MIN_ENTRY_BYTES, valueEndOf } from './entry.js';

const CACHE_LINE_WORDS = 16;
/** If the values were not stored, the compiler would remove the reads. */
const sink = new Int32Array(1);

/** Brings into the processor's cache the slot that each of `hashes[0..end)` leads to. */
export function prefetchSlots(slots: Int32Array, hashes: Int32Array, end: number): void {
  const mask = slots.length - 1;
  let read = 0;
  let i = 0;
  for (; i + 8 <= end; i += 8) {
    read ^= slots[hashes[i]! & mask]! ^ slots[hashes[i + 1]! & mask]!;
    read ^= slots[hashes[i + 2]! & mask]! ^ slots[hashes[i + 3]! & mask]!;
    read ^= slots[hashes[i + 4]! & mask]! ^ slots[hashes[i + 5]! & mask]!;
    read ^= slots[hashes[i + 6]! & mask]! ^ slots[hashes[i + 7]! & mask]!;
  }
  for (; i < end; i++) read ^= slots[hashes[i]! & mask]!;
  sink[0] = read;
}

/** Brings into the processor's cache the start of each of `entries[start..end)`. */
export function prefetchEntries(
  arena: Uint8Array,
  entries: Int32Array,
  start: number,
  end: number,
): void {
  let read = 0;
  let i = start;
  for (; i + 8 <= end; i += 8) {
    read ^= touch(arena, entries[i]!) ^ touch(arena, entries[i + 1]!);
    read ^= touch(arena, entries[i + 2]!) ^ touch(arena, entries[i + 3]!);
    read ^= touch(arena, entries[i + 4]!) ^ touch(arena, entries[i + 5]!);
    read ^= touch(arena, entries[i + 6]!) ^ touch(arena, entries[i + 7]!);
  }
  for (; i < end; i++) read ^= touch(arena, entries[i]!);
  sink[0] = read;
}

/** Brings the rest of each of `entries[start..end)`, if it is short. Their starts must be in the cache already. */
export function prefetchTails(
  arena: Int32Array,
  entries: Int32Array,
  start: number,
  end: number,
): void {
  let read = 0;
  for (let i = start; i < end; i++) {
    const entry = entries[i]!;
    const last = (valueEndOf(arena, entry) - 1) >> 2;
    read ^= arena[last]! ^ arena[Math.min(last, (entry >> 2) + CACHE_LINE_WORDS)]!;
  }
  sink[0] = read;
}

/** Two bytes, since a cache line may end between them. */
function touch(arena: Uint8Array, entry: number): number {
  // `NO_ENTRY` becomes 0, without a branch.
  const start = entry & ~(entry >> 31);
  return arena[start]! ^ arena[start + MIN_ENTRY_BYTES - 1]!;
}
