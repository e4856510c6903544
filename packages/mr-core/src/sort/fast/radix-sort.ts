import { DigitSorter } from './digit-sorter.js';

/** One way to order items, which are plain integers such as offsets. */
export interface ItemOrder {
  /** Negative, zero or positive as `a` comes before, with or after `b`. */
  compare(a: number, b: number): number;
  /** Whether `digit` may be called. */
  readonly hasDigits: boolean;
  /** Digit number `depth` of an item. */
  digit(item: number, depth: number): number;
}

/** A range of items that agree on every order before `level`, and on `depth` digits of that one. */
interface Tie {
  readonly start: number;
  readonly end: number;
  readonly level: number;
  readonly depth: number;
}

/** Fewer items than this are simply compared. */
const MIN_RADIX_ITEMS = 4;
/** Set in every digit of a key but its last, as `RawComparator.digit` specifies. */
const HAS_NEXT_DIGIT = 4;

/**
 * Sorts `items` by the first of `orders`, ties by the second, and so on.
 *
 * Comparing two records means two reads from distant parts of memory. So each item's first digit is
 * fetched once, the digits are sorted by counting, and only items that tie are read again.
 */
export function radixSort(items: Int32Array, orders: readonly ItemOrder[]): void {
  const sort = new RadixSort(items, orders);
  sort.sortOrDefer(0, items.length, 0, 0);
  for (let tie; (tie = sort.ties.pop());) sort.breakTie(tie);
}

class RadixSort {
  /** The ranges that wait for their next digit. */
  readonly ties: Tie[] = [];
  private readonly digits: Int32Array;
  private readonly sorter: DigitSorter;

  constructor(
    private readonly items: Int32Array,
    private readonly orders: readonly ItemOrder[],
  ) {
    this.digits = new Int32Array(items.length);
    this.sorter = new DigitSorter(items, this.digits);
  }

  /** Sorts a range now, or leaves it for its next digit. */
  sortOrDefer(start: number, end: number, level: number, depth: number): void {
    if (level === this.orders.length) return;
    if (end - start < MIN_RADIX_ITEMS) this.insertionSort(start, end, level);
    else if (this.orders[level]!.hasDigits) this.ties.push({ start, end, level, depth });
    else this.comparisonSort(start, end, level);
  }

  breakTie({ start, end, level, depth }: Tie): void {
    const { items, digits } = this;
    const order = this.orders[level]!;
    for (let i = start; i < end; i++) digits[i] = order.digit(items[i]!, depth);
    this.sorter.sort(start, end);
    this.sortRuns(start, end, level, depth);
  }

  /** Sorts, or defers, each run of equal digits. */
  private sortRuns(start: number, end: number, level: number, depth: number): void {
    const { digits } = this;
    for (let from = start, to = start; from < end; from = to) {
      const digit = digits[to++]!;
      while (to < end && digits[to] === digit) to++;
      if (to - from === 1) continue;
      const isLast = (digit & HAS_NEXT_DIGIT) === 0;
      this.sortOrDefer(from, to, level + Number(isLast), isLast ? 0 : depth + 1);
    }
  }

  private insertionSort(start: number, end: number, level: number): void {
    const { items } = this;
    for (let i = start + 1; i < end; i++) {
      const item = items[i]!;
      let at = i;
      for (; at > start && this.compare(items[at - 1]!, item, level) > 0; at--)
        items[at] = items[at - 1]!;
      items[at] = item;
    }
  }

  private comparisonSort(start: number, end: number, level: number): void {
    this.items.subarray(start, end).sort((a, b) => this.compare(a, b, level));
  }

  private compare(a: number, b: number, firstLevel: number): number {
    const { orders } = this;
    let sign = 0;
    for (let level = firstLevel; !sign && level < orders.length; level++)
      sign = orders[level]!.compare(a, b);
    return sign;
  }
}
