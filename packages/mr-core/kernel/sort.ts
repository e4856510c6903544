/*
 * Sorts entries by their keys, and then by their values. Each entry's first digit is fetched once, the
 * digits are sorted, and only the entries that tie are read again.
 */
import { DIGIT_BYTES, hasNextDigit, ITEM_BYTES, setDigit, sortByDigit } from './digit-sort';
import { Entry } from './entry';
import { keyBody, valueBody } from './order';
import { prefetch } from './prefetch';
import { addRow, MAX_ROWS } from './rows';
import { takeTie, Tie, tieCount } from './ties';
import { current } from './work-space';

/** Most ties have few items. So several are taken at once, and their reads from memory overlap. */
const MAX_TAKEN_TIES = 64;
const TAKEN = memory.data(MAX_TAKEN_TIES * offsetof<Tie>());

/** The sorted items that have not been given as rows yet. */
let nextItem: usize = 0;
let itemsEnd: usize = 0;

/**
 * Starts to sort the `count` entries whose addresses are at `list`. It overwrites the hash table.
 * The caller repeats {@link continueSort}, since V8 moves to optimised code only between two calls.
 */
export function startSort(list: usize, count: i32): void {
  nextItem = current;
  itemsEnd = current + count * ITEM_BYTES;
  for (let i = 0; i < count; i++) store<usize>(current + i * ITEM_BYTES, load<usize>(list + 4 * i));
  Tie.at(TAKEN, 0).set(nextItem, itemsEnd, false, 0);
  breakTies(1);
}

/** Breaks some ties, and tells whether there were any. Once there are none, {@link sortedRows} may be called. */
export function continueSort(sortsValues: bool): bool {
  const taken = takeTies(sortsValues);
  breakTies(taken);
  return taken > 0;
}

/** Makes the next batch of rows, and returns its size, which is 0 at the end. */
export function sortedRows(): i32 {
  const start = nextItem;
  const end = min(start + MAX_ROWS * ITEM_BYTES, itemsEnd);
  nextItem = end;
  for (let item = start; item < end; item += ITEM_BYTES) prefetch(load<usize>(item) + 4);
  for (let item = start; item < end; item += ITEM_BYTES) prefetch(entryOf(item).valueEnd - 1);
  let count = 0;
  for (let item = start; item < end; item += ITEM_BYTES) {
    const entry = entryOf(item);
    count = addRow(count, entry.keyStart, entry.keyEnd, entry.valueEnd, entry.count);
  }
  return count;
}

/** Takes ties from the stack, moves each on to its next digit, and returns how many have one. */
function takeTies(sortsValues: bool): i32 {
  let taken = 0;
  while (tieCount > 0 && taken < MAX_TAKEN_TIES) {
    const tie = takeTie();
    if (hasNextDigit(tie.start))
      Tie.at(TAKEN, taken++).set(tie.start, tie.end, tie.isInValue, tie.offset + DIGIT_BYTES);
    else if (sortsValues && !tie.isInValue) Tie.at(TAKEN, taken++).set(tie.start, tie.end, true, 0);
  }
  return taken;
}

function breakTies(taken: i32): void {
  for (let i = 0; i < taken; i++) fetchDigits(Tie.at(TAKEN, i));
  for (let i = 0; i < taken; i++) {
    const tie = Tie.at(TAKEN, i);
    sortByDigit(tie.start, tie.end, tie);
  }
}

function fetchDigits(tie: Tie): void {
  const end = tie.end;
  const offset = tie.offset;
  const isInValue = tie.isInValue;
  for (let item = tie.start; item < end; item += ITEM_BYTES) {
    const entry = entryOf(item);
    if (isInValue) setDigit(item, valueBody(entry.keyEnd) + offset, entry.valueEnd);
    else setDigit(item, keyBody(entry.keyStart) + offset, entry.keyEnd);
  }
}

function entryOf(item: usize): Entry {
  return Entry.at(load<usize>(item));
}
