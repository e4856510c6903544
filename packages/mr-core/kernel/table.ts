/* A hash table of entries, with open addressing. */
import { Entry } from './entry';
import { current, spare, swapRegions } from './work-space';

@unmanaged
class Slot {
  hash: u32;
  /** An address, or 0 in an empty slot. */
  entry: usize;
}

const SLOT_BYTES = 8;
const MIN_SLOTS = 1024;
const MAX_LOAD = 0.7;

let slotCount = MIN_SLOTS;
let size = 0;

/** The most memory that a table of so many entries takes. */
export function tableBytes(entries: i32): i32 {
  let slots = MIN_SLOTS;
  while (entries > MAX_LOAD * slots) slots *= 2;
  return slots * SLOT_BYTES;
}

/** Removes every entry. The table keeps its size, which the next spill is likely to need. */
export function clearTable(): void {
  memory.fill(current, 0, slotCount * SLOT_BYTES);
  size = 0;
}

/** Makes room for `count` more entries. */
export function reserveSlots(count: i32): void {
  while (size + count > MAX_LOAD * slotCount) grow();
}

/** The address of the slot at which the search for `hash` starts. */
export function homeOf(hash: u32): usize {
  return current + (hash & (slotCount - 1)) * SLOT_BYTES;
}

/** The address of the entry in that slot, if it has this hash and so is likely to be the one. Otherwise 0. */
export function likelyEntry(hash: u32): usize {
  const slot = slotAt(hash);
  return select<usize>(slot.entry, 0, slot.hash === hash);
}

/**
 * Counts `entry` in an equal one, and tells whether there was one. If not, the table notes that the
 * entry will be stored at `address`.
 */
export function countOrAdd(entry: Entry, hash: u32, address: usize): bool {
  let slot = slotAt(hash);
  for (let i = hash + 1; slot.entry !== 0; slot = slotAt(i++)) {
    if (slot.hash !== hash) continue;
    const stored = Entry.at(slot.entry);
    if (!stored.equals(entry) || entry.count > i32.MAX_VALUE - stored.count) continue;
    stored.count += entry.count;
    return true;
  }
  slot.hash = hash;
  slot.entry = address;
  size++;
  return false;
}

function slotAt(index: u32): Slot {
  return changetype<Slot>(homeOf(index));
}

function grow(): void {
  const oldCount = slotCount;
  swapRegions();
  slotCount *= 2;
  memory.fill(current, 0, slotCount * SLOT_BYTES);
  for (let i = 0; i < oldCount; i++) {
    const old = changetype<Slot>(spare + i * SLOT_BYTES);
    if (old.entry !== 0) place(old.hash, old.entry);
  }
}

function place(hash: u32, entry: usize): void {
  let slot = slotAt(hash);
  for (let i = hash + 1; slot.entry !== 0; i++) slot = slotAt(i);
  slot.hash = hash;
  slot.entry = entry;
}
