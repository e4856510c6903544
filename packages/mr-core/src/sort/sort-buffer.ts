import { Arena } from './arena.js';
import { Ring } from './ring.js';

/** Small records would otherwise need more memory for their index than the buffer has. */
const MIN_BYTES_PER_ENTRY = 80;
const FIRST_SLOTS = 1024;

/** Records that have been set aside for a spill. */
export interface SealedRecords {
  /** Where they are. */
  readonly arena: Arena;
  /** The offset of each distinct one. */
  readonly entries: Int32Array;
  /** Gives their room back to the buffer. */
  release(): void;
}

/**
 * A map's output, serialised in one circular buffer.
 *
 * A record that is already there is not stored again, but counted, and a hash table finds it. So
 * the million `["the", 1]` of a word count take one entry, and only distinct records are sorted.
 */
export class SortBuffer {
  private readonly ring: Ring;
  private readonly maxEntries: number;
  /** Open addressing. Each slot is two words: a record's hash, and its entry plus one. */
  private slots = new Int32Array(2 * FIRST_SLOTS);
  private entries = new Int32Array(FIRST_SLOTS / 2);
  private entryCount = 0;
  private sealedPosition = 0;

  constructor(private readonly arena: Arena) {
    this.ring = new Ring(arena.bytes.length);
    this.maxEntries = Math.ceil(arena.bytes.length / MIN_BYTES_PER_ENTRY);
  }

  /** How much of the buffer, from 0 to 1, the records added since the last seal take. */
  fullness = 0;

  /** Adds `record[0..length)`, whose key is its first `keyLength` bytes, if there is room. */
  add(record: Uint8Array, keyLength: number, length: number): boolean {
    const { slots, arena } = this;
    const hash = hashRecord(record, length);
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && arena.repeat(slots[slot + 1]! - 1, record, keyLength, length)) {
        return true;
      }
    }
    if (this.entryCount === this.maxEntries) return false;
    const entry = this.ring.allocate(Arena.entrySize(length));
    if (entry < 0) return false;
    arena.write(entry, record, keyLength, length);
    slots[slot] = hash;
    slots[slot + 1] = entry + 1;
    this.remember(entry);
    return true;
  }

  /** Sets aside all that was added since the last seal. The rest of the buffer stays in use. */
  seal(): SealedRecords {
    const entries = this.entries.slice(0, this.entryCount);
    const position = (this.sealedPosition = this.ring.position);
    this.slots.fill(0);
    this.entryCount = 0;
    this.fullness = 0;
    return { arena: this.arena, entries, release: () => this.ring.release(position) };
  }

  private remember(entry: number): void {
    this.entries[this.entryCount++] = entry;
    const usedBytes = this.ring.position - this.sealedPosition;
    this.fullness = Math.max(
      usedBytes / this.ring.capacityBytes,
      this.entryCount / this.maxEntries,
    );
    if (this.entryCount === this.entries.length) this.grow();
  }

  /** Doubles the table, which keeps it at most half full. */
  private grow(): void {
    const entries = new Int32Array(2 * this.entries.length);
    entries.set(this.entries);
    this.entries = entries;

    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from]! & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from]!;
      slots[slot + 1] = old[from + 1]!;
    }
  }
}

/** FNV-1a, with its high bits folded in, since the table looks only at the low ones. */
function hashRecord(record: Uint8Array, length: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < length; i++) hash = Math.imul(hash ^ record[i]!, 0x01000193);
  return hash ^ (hash >>> 15);
}
