/** What an empty slot reads as. */
export const NO_ENTRY = -4;

const FIRST_SLOTS = 1024;
const MAX_LOAD = 0.7;

/**
 * A hash table of entries, with open addressing. A slot is one word, so that much of the table stays
 * in the processor's cache. The entry takes as many bits as it may need, and the hash gets the rest:
 *
 * ```text
 * | the high bits of its hash | the entry's offset in words, plus one |
 * ```
 *
 * So a search gives every entry that has a hash, and sometimes one that has another hash.
 */
export class EntryIndex {
  private slots = new Int32Array(FIRST_SLOTS);
  private readonly entryMask: number;
  /** The whole hash and the slot's word of each entry, in the order in which they came. */
  private added = new Int32Array(2 * FIRST_SLOTS);
  private size = 0;
  /** The state of the current search. */
  private hash = 0;
  private slot = 0;

  constructor(arenaBytes: number) {
    this.entryMask = (1 << (32 - Math.clz32(arenaBytes >>> 2))) - 1;
  }

  /** Adds an entry, beside any others with its hash. */
  add(hash: number, entry: number): void {
    const word = (hash & ~this.entryMask) | ((entry >> 2) + 1);
    place(this.slots, hash, word);
    this.added[2 * this.size] = hash;
    this.added[2 * this.size + 1] = word;
    if (++this.size > MAX_LOAD * this.slots.length) this.grow();
  }

  /** Starts a search, and gives its first entry. */
  first(hash: number): number {
    this.hash = hash;
    this.slot = this.probe(hash, hash);
    return this.entryIn(this.slot);
  }

  /** Gives the search's next entry. */
  next(): number {
    this.slot = this.probe(this.hash, this.slot + 1);
    return this.entryIn(this.slot);
  }

  /** Removes every entry. */
  clear(): void {
    this.slots.fill(0);
    this.size = 0;
  }

  /** The first slot from `from` on that is empty, or that agrees with `hash`. */
  private probe(hash: number, from: number): number {
    const { slots, entryMask } = this;
    const mask = slots.length - 1;
    let slot = from & mask;
    while (((slots[slot]! ^ hash) & ~entryMask) !== 0 && slots[slot] !== 0)
      slot = (slot + 1) & mask;
    return slot;
  }

  private entryIn(slot: number): number {
    return ((this.slots[slot]! & this.entryMask) - 1) << 2;
  }

  /** The oldest entries go in first, and so the commonest records stay where a search starts. */
  private grow(): void {
    const { added, size } = this;
    const slots = (this.slots = new Int32Array(2 * this.slots.length));
    for (let i = 0; i < 2 * size; i += 2) place(slots, added[i]!, added[i + 1]!);
    this.added = new Int32Array(2 * slots.length);
    this.added.set(added);
  }
}

function place(slots: Int32Array, hash: number, word: number): void {
  const mask = slots.length - 1;
  let slot = hash & mask;
  while (slots[slot] !== 0) slot = (slot + 1) & mask;
  slots[slot] = word;
}
