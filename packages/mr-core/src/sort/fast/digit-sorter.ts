/** Below this, clearing and adding up the buckets costs more than moving items one by one. */
const MIN_COUNTED_ITEMS = 64;
const PASS_BITS = 9;
const BUCKETS = 1 << PASS_BITS;

const counts = new Int32Array(BUCKETS);

/** Sorts a range of items and their digits together, by digit. */
export class DigitSorter {
  private readonly spareItems: Int32Array;
  private readonly spareDigits: Int32Array;

  constructor(
    private readonly items: Int32Array,
    private readonly digits: Int32Array,
  ) {
    this.spareItems = new Int32Array(items.length);
    this.spareDigits = new Int32Array(items.length);
  }

  /** A long range is sorted by counting, lowest bits first. Bits that all digits share are skipped. */
  sort(start: number, end: number): void {
    if (end - start < MIN_COUNTED_ITEMS) return this.insertionSort(start, end);
    const differing = this.differingBits(start, end);
    for (let shift = 0; shift < 32 && differing >>> shift !== 0; shift += PASS_BITS) {
      if (((differing >> shift) & (BUCKETS - 1)) === 0) continue;
      counts.fill(0);
      this.count(start, end, shift);
      this.countsToPlaces();
      this.distribute(start, end, shift);
      this.items.set(this.spareItems.subarray(0, end - start), start);
      this.digits.set(this.spareDigits.subarray(0, end - start), start);
    }
  }

  private insertionSort(start: number, end: number): void {
    const { items, digits } = this;
    for (let i = start + 1; i < end; i++) {
      const item = items[i]!;
      const digit = digits[i]!;
      let at = i;
      for (; at > start && digits[at - 1]! > digit; at--) {
        items[at] = items[at - 1]!;
        digits[at] = digits[at - 1]!;
      }
      items[at] = item;
      digits[at] = digit;
    }
  }

  private differingBits(start: number, end: number): number {
    const { digits } = this;
    const first = digits[start]!;
    let differing = 0;
    for (let i = start; i < end; i++) differing |= digits[i]! ^ first;
    return differing;
  }

  private count(start: number, end: number, shift: number): void {
    const { digits } = this;
    for (let i = start; i < end; i++) counts[(digits[i]! >> shift) & (BUCKETS - 1)]!++;
  }

  private countsToPlaces(): void {
    for (let bucket = 0, next = 0; bucket < BUCKETS; bucket++) {
      const count = counts[bucket]!;
      counts[bucket] = next;
      next += count;
    }
  }

  private distribute(start: number, end: number, shift: number): void {
    const { items, digits, spareItems, spareDigits } = this;
    for (let i = start; i < end; i++) {
      const digit = digits[i]!;
      const to = counts[(digit >> shift) & (BUCKETS - 1)]!++;
      spareItems[to] = items[i]!;
      spareDigits[to] = digit;
    }
  }
}
