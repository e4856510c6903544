import type { Arena } from './arena.js';
import type { RecordQueue } from './record-queue.js';
import { RepeatTable } from './repeat-table.js';
import { Ring } from './ring.js';

/** Small records would otherwise need more memory for their index than the buffer has. */
const MIN_BYTES_PER_ENTRY = 80;
const FIRST_ENTRIES = 512;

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
  private readonly table: RepeatTable;
  private entries = new Int32Array(FIRST_ENTRIES);
  private entryCount = 0;
  private sealedPosition = 0;

  constructor(private readonly arena: Arena) {
    this.ring = new Ring(arena.bytes.length);
    this.table = new RepeatTable(arena);
    this.maxEntries = Math.ceil(arena.bytes.length / MIN_BYTES_PER_ENTRY);
  }

  /** How much of the buffer, from 0 to 1, the records added since the last seal take. */
  fullness = 0;

  /**
   * Moves records here from `queue`. It stops early if the next does not fit, or once the buffer is
   * as full as `fullnessLimit`.
   */
  addFrom(queue: RecordQueue, fullnessLimit = Infinity): void {
    const { table } = this;
    const { words, bounds, tail } = queue;
    const isLookingUp = table.prepareFor(queue);
    let i = queue.head;
    for (; i < tail && this.fullness < fullnessLimit; i++) {
      const start = bounds[i]!;
      const end = bounds[i + 1]!;
      if (isLookingUp && table.countRepeat(i, words, start, end)) continue;
      const entry = this.entryCount < this.maxEntries ? this.ring.allocate(4 * (end - start)) : -1;
      if (entry < 0) break;
      this.arena.write(entry, words, start, end);
      if (isLookingUp) table.add(i, entry);
      this.remember(entry);
    }
    queue.dropBefore(i);
  }

  /** Sets aside all that was added since the last seal. The rest of the buffer stays in use. */
  seal(): SealedRecords {
    const entries = this.entries.slice(0, this.entryCount);
    const position = (this.sealedPosition = this.ring.position);
    this.table.clear();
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
    if (this.entryCount < this.entries.length) return;
    const larger = new Int32Array(2 * this.entries.length);
    larger.set(this.entries);
    this.entries = larger;
  }
}
