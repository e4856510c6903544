/*
 * A trip to memory takes as long as a thousand instructions. In the loop that needs the data, those
 * trips would take turns. In these loops no read waits for another, so they overlap: as many as the
 * processor can see ahead, which is why there are eight to a step. What is read is of no interest.
 */
import { MIN_ENTRY_WORDS } from './entry.js';

/** If what was read went nowhere, the compiler would drop the reads. */
const sink = new Int32Array(1);

/** Brings into the processor's cache the slot that each of `hashes[start..end)` leads to. */
export function prefetchSlots(
  slots: Int32Array,
  hashes: Int32Array,
  start: number,
  end: number,
): void {
  const mask = slots.length - 1;
  let read = 0;
  let i = start;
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

/** Two bytes, since a cache line may end between them. Both are in the arena even for `NO_ENTRY`. */
function touch(arena: Uint8Array, entry: number): number {
  return arena[entry + 4]! ^ arena[entry + 4 * MIN_ENTRY_WORDS - 1]!;
}
