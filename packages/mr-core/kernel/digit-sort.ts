/*
 * Sorts items by their digits. An item is one number of 16 bytes, so that the sort never reads a record:
 *
 *   byte 15                    5   4                                  3             0
 *       | 11 bytes of the record | how many are left, or 12 for more | entry's address |
 *       '--------------------------- digit --------------------------'
 *
 * The count puts `a` before `a\0`, and marks a field's last digit.
 */
import { addTie, Tie } from './ties';
import { spare } from './work-space';

/** The size of an item. */
export const ITEM_BYTES = 16;
/** How many of a record's bytes a digit holds. */
export const DIGIT_BYTES = 11;

const LEFT_PLACE = 4;
/** With no more items than this, moving them one by one is faster than counting. */
const FEW_ITEMS = 16;
/** For each byte of an item: where the bucket of each of its 256 values starts, and later ends. */
const BUCKETS = memory.data(ITEM_BYTES * 256 * 4);
/** The least and the greatest of each byte, among the items of a range. */
const LEAST = memory.data(ITEM_BYTES);
const GREATEST = memory.data(ITEM_BYTES);

/** Gives an item the digit that starts at `start`, in a field that ends at `end`. */
export function setDigit(item: usize, start: usize, end: usize): void {
  const left = i8(min(i32(end - start), DIGIT_BYTES + 1));
  // Which of the record's bytes goes to each place. There is no byte 99, so those places get zeros.
  const sources = i8x16(99, 99, 99, 99, 99, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  const bytes = i8x16.swizzle(v128.load(start), sources);
  const digit = v128.and(bytes, i8x16.lt_s(sources, i8x16.splat(left)));
  const counted = i8x16.replace_lane(digit, u8(LEFT_PLACE), left);
  v128.store(item, i32x4.replace_lane(counted, 0, load<i32>(item)));
}

/** Whether more of its field follows an item's digit. */
export function hasNextDigit(item: usize): bool {
  return i32(load<u8>(item + LEFT_PLACE)) > DIGIT_BYTES;
}

/** A radix sort, from the highest byte in which the items differ. Each run of equal digits becomes a tie. */
export function sortByDigit(start: usize, end: usize, parent: Tie): void {
  if (i32(end - start) <= FEW_ITEMS * ITEM_BYTES) {
    insertionSort(start, end);
    return addTies(start, end, parent);
  }
  const place = highestDifferingPlace(start, end);
  if (place < LEFT_PLACE) return addTie(start, end, parent);
  const buckets = BUCKETS + 1024 * place;
  const first = buckets + 4 * usize(load<u8>(LEAST + place));
  const last = buckets + 4 * usize(load<u8>(GREATEST + place));
  for (let bucket = first; bucket <= last; bucket += 4) store<usize>(bucket, 0);
  measureBuckets(start, end, place, buckets);
  sizesToStarts(first, last, start);
  distribute(start, end, place, buckets);
  for (let bucket = first, from = start; bucket <= last; bucket += 4) {
    const to = load<usize>(bucket);
    if (i32(to - from) > ITEM_BYTES) sortByDigit(from, to, parent);
    from = to;
  }
}

function highestDifferingPlace(start: usize, end: usize): i32 {
  let least = v128.load(start);
  let greatest = least;
  for (let item = start; item < end; item += ITEM_BYTES) {
    least = i8x16.min_u(least, v128.load(item));
    greatest = i8x16.max_u(greatest, v128.load(item));
  }
  v128.store(LEAST, least);
  v128.store(GREATEST, greatest);
  return 31 - clz(i8x16.bitmask(i8x16.ne(least, greatest)));
}

function measureBuckets(start: usize, end: usize, place: i32, buckets: usize): void {
  for (let item = start; item < end; item += ITEM_BYTES) {
    const bucket = buckets + 4 * usize(load<u8>(item + place));
    store<usize>(bucket, load<usize>(bucket) + ITEM_BYTES);
  }
}

function sizesToStarts(first: usize, last: usize, start: usize): void {
  for (let bucket = first, next = start; bucket <= last; bucket += 4) {
    const sizeBytes = load<usize>(bucket);
    store<usize>(bucket, next);
    next += sizeBytes;
  }
}

function distribute(start: usize, end: usize, place: i32, buckets: usize): void {
  const copyEnd = spare + (end - start);
  memory.copy(spare, start, end - start);
  for (let item = spare; item < copyEnd; item += ITEM_BYTES) {
    const bucket = buckets + 4 * usize(load<u8>(item + place));
    const to = load<usize>(bucket);
    v128.store(to, v128.load(item));
    store<usize>(bucket, to + ITEM_BYTES);
  }
}

function insertionSort(start: usize, end: usize): void {
  for (let item = start + ITEM_BYTES; item < end; item += ITEM_BYTES) {
    const low = load<u64>(item);
    const high = load<u64>(item + 8);
    let at = item;
    for (; at > start; at -= ITEM_BYTES) {
      const lowBefore = load<u64>(at - ITEM_BYTES);
      const highBefore = load<u64>(at - ITEM_BYTES + 8);
      if (highBefore < high || (highBefore === high && lowBefore < low)) break;
      store<u64>(at, lowBefore);
      store<u64>(at + 8, highBefore);
    }
    store<u64>(at, low);
    store<u64>(at + 8, high);
  }
}

function addTies(start: usize, end: usize, parent: Tie): void {
  for (let from = start, to = start; from < end; from = to) {
    do to += ITEM_BYTES;
    while (to < end && hasSameDigit(from, to));
    if (i32(to - from) > ITEM_BYTES) addTie(from, to, parent);
  }
}

function hasSameDigit(a: usize, b: usize): bool {
  const isHighSame = load<u64>(a + 8) === load<u64>(b + 8);
  return isHighSame && load<u32>(a + LEFT_PLACE) === load<u32>(b + LEFT_PLACE);
}
