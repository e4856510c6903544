/* The sort buffer: distinct entries one after another, and a list of their addresses. */
import { allocate, copyBytes } from './bytes';
import { ITEM_BYTES } from './digit-sort';
import { Entry, MIN_ENTRY_BYTES } from './entry';
import { prefetch } from './prefetch';
import { countShortPairs, shortPairCount, startShortPairs, writeShortPairs } from './short-pairs';
import { clearTable, countOrAdd, homeOf, likelyEntry, reserveSlots, tableBytes } from './table';
import { startTies } from './ties';
import { startWorkSpace } from './work-space';

/** As `MAX_QUEUED_RECORDS`. */
const MAX_BATCH_ENTRIES = 256;
const HASHES = memory.data(4 * MAX_BATCH_ENTRIES);

let bufferStart: usize = 0;
let bufferEnd: usize = 0;
let entryList: usize = 0;
let entryCount = 0;

/** Allocates all the memory of a buffer. It is for the caller to stay within its limits. */
export function startBuffer(capacityBytes: i32, maxEntries: i32, shortPairBytes: i32): void {
  bufferStart = bufferEnd = allocate(capacityBytes);
  startShortPairs(shortPairBytes);
  entryList = allocate(4 * maxEntries);
  startWorkSpace(max(tableBytes(maxEntries), ITEM_BYTES * maxEntries));
  startTies(maxEntries);
}

/** Removes every entry. */
export function clearBuffer(): void {
  bufferEnd = bufferStart;
  entryCount = 0;
  clearTable();
}

/** How many entries it holds, with those that its short pairs will become. */
export function heldEntries(): i32 {
  return entryCount + shortPairCount;
}

/** The size of those. */
export function heldBytes(): i32 {
  return i32(bufferEnd - bufferStart) + MIN_ENTRY_BYTES * shortPairCount;
}

/** Where the caller puts the next batch of entries. */
export function batchAddress(): usize {
  return bufferEnd;
}

/**
 * Takes a batch of `count` entries, and returns how many it has kept.
 * @param findsCopies - Whether an entry that is already in the buffer is counted there, and dropped.
 */
export function addEntries(count: i32, findsCopies: bool): i32 {
  const oldCount = entryCount;
  if (findsCopies) {
    reserveSlots(count);
    hashBatch(count);
    for (let i = 0; i < count; i++) prefetch(homeOf(hashAt(i)));
    for (let i = 0; i < count; i++) prefetchEntry(likelyEntry(hashAt(i)));
  }
  let next = bufferEnd;
  for (let i = 0; i < count; i++) {
    const entry = Entry.at(next);
    const sizeBytes = entry.sizeBytes;
    if (!findsCopies || !countOrAdd(entry, hashAt(i), bufferEnd)) keep(next, sizeBytes);
    next += sizeBytes;
  }
  return entryCount - oldCount;
}

/** Takes a batch of `count` short pairs. */
export function addShortPairs(count: i32): void {
  if (!countShortPairs(count)) storeShortPairs();
}

/** Completes the list of entries, and returns its address. */
export function listEntries(): usize {
  storeShortPairs();
  return entryList;
}

function storeShortPairs(): void {
  const count = shortPairCount;
  writeShortPairs(bufferEnd);
  addEntries(count, false);
}

/** Moves an entry down over those that were dropped. */
function keep(address: usize, sizeBytes: i32): void {
  // It moves by at least one entry, so the copy overwrites nothing that is still needed.
  if (address !== bufferEnd) copyBytes(address, address + sizeBytes, bufferEnd);
  store<usize>(entryList + 4 * entryCount++, bufferEnd);
  bufferEnd += sizeBytes;
}

function hashBatch(count: i32): void {
  let next = bufferEnd;
  for (let i = 0; i < count; i++) {
    store<u32>(HASHES + 4 * i, Entry.at(next).hash());
    next += Entry.at(next).sizeBytes;
  }
}

/** Even a short entry may lie in two lines of the cache. */
function prefetchEntry(address: usize): void {
  prefetch(address);
  prefetch(address + MIN_ENTRY_BYTES + 3);
}

function hashAt(index: i32): u32 {
  return load<u32>(HASHES + 4 * index);
}
