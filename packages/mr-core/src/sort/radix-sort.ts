import { DIGIT_BITS, isLastDigit } from '@howdah/io';

/** One way to order items, which are plain integers such as offsets. */
export interface ItemOrder {
  /** Negative, zero or positive as `a` comes before, with or after `b`. */
  compare(a: number, b: number): number;
  /** Digit number `depth` of an item, if its order has digits. */
  readonly digit?: (item: number, depth: number) => number;
}

/** A range of items that agree on every order before `level`, and on `depth` digits of that one. */
interface Tie {
  readonly start: number;
  readonly end: number;
  readonly level: number;
  readonly depth: number;
}

/** Below this, counting into buckets costs more than comparing. */
const MIN_RADIX_ITEMS = 16;
const PASS_BITS = 9;
const BUCKETS = 1 << PASS_BITS;

/**
 * Sorts `items` by the first of `orders`, ties by the second, and so on.
 *
 * Comparing two records means two trips to far parts of memory. So each item's first digit is
 * fetched once, the digits are sorted by counting, and only items that tie are looked at again.
 */
export function radixSort(items: Int32Array, orders: readonly ItemOrder[]): void {
  const digits = new Int32Array(items.length);
  const sorter = new DigitSorter(items, digits);
  const ties: Tie[] = [];
  const comparers = orders.map((_, level) => compareInTurn(orders.slice(level)));

  function settle(start: number, end: number, level: number, depth: number): void {
    if (end - start < 2 || level === orders.length) return;
    if (end - start < MIN_RADIX_ITEMS) insertionSort(items, start, end, comparers[level]!);
    else if (orders[level]!.digit) ties.push({ start, end, level, depth });
    else items.subarray(start, end).sort(comparers[level]);
  }

  settle(0, items.length, 0, 0);
  for (let tie; (tie = ties.pop());) {
    const { start, end, level, depth } = tie;
    const digitOf = orders[level]!.digit!;
    for (let i = start; i < end; i++) digits[i] = digitOf(items[i]!, depth);
    sorter.sort(start, end);
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && digits[to] === digits[from]) to++;
      if (isLastDigit(digits[from]!)) settle(from, to, level + 1, 0);
      else settle(from, to, level, depth + 1);
    }
  }
}

function compareInTurn([first, ...rest]: readonly ItemOrder[]): ItemOrder['compare'] {
  if (rest.length === 0) return first!.compare;
  const compareRest = compareInTurn(rest);
  return (a, b) => first!.compare(a, b) || compareRest(a, b);
}

function insertionSort(
  items: Int32Array,
  start: number,
  end: number,
  compare: ItemOrder['compare'],
): void {
  for (let i = start + 1; i < end; i++) {
    const item = items[i]!;
    let at = i;
    for (; at > start && compare(items[at - 1]!, item) > 0; at--) items[at] = items[at - 1]!;
    items[at] = item;
  }
}

/** Sorts a range of items and their digits together, by counting, lowest bits first. */
class DigitSorter {
  private readonly spareItems: Int32Array;
  private readonly spareDigits: Int32Array;
  private readonly counts = new Int32Array(BUCKETS);

  constructor(
    private readonly items: Int32Array,
    private readonly digits: Int32Array,
  ) {
    this.spareItems = new Int32Array(items.length);
    this.spareDigits = new Int32Array(items.length);
  }

  sort(start: number, end: number): void {
    let differing = 0;
    for (let i = start; i < end; i++) differing |= this.digits[i]! ^ this.digits[start]!;
    for (let shift = 0; shift < DIGIT_BITS; shift += PASS_BITS) {
      if (((differing >> shift) & (BUCKETS - 1)) !== 0) this.pass(start, end, shift);
    }
  }

  private pass(start: number, end: number, shift: number): void {
    const { items, digits, spareItems, spareDigits, counts } = this;
    counts.fill(0);
    for (let i = start; i < end; i++) counts[(digits[i]! >> shift) & (BUCKETS - 1)]!++;
    for (let bucket = 0, next = 0; bucket < BUCKETS; bucket++) {
      const count = counts[bucket]!;
      counts[bucket] = next;
      next += count;
    }
    for (let i = start; i < end; i++) {
      const to = counts[(digits[i]! >> shift) & (BUCKETS - 1)]!++;
      spareItems[to] = items[i]!;
      spareDigits[to] = digits[i]!;
    }
    items.set(spareItems.subarray(0, end - start), start);
    digits.set(spareDigits.subarray(0, end - start), start);
  }
}
