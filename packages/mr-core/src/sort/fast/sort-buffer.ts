import type { RecordCursor, RecordOrder } from '../records.js';
import { USUAL_SPILL_FRACTION } from '../sorter.js';
import type { Arena } from './arena.js';
import type { RecordQueue } from './record-queue.js';
import { RepeatTable } from './repeat-table.js';
import { Ring } from './ring.js';
import type { ShortPairs } from './short-pairs.js';

/** Small records would otherwise need more memory for their index than the buffer has. */
const MIN_BYTES_PER_ENTRY = 40;
const FIRST_ENTRIES = 512;

/** Records that have been set aside for a spill. */
export interface SealedRecords {
  readonly arena: Arena;
  /** The offset of each distinct one. */
  readonly entries: Int32Array;
  /** Sorts some of the entries, if the buffer has its own way to sort in that order. */
  sort?(members: Int32Array, order: RecordOrder, sortsValues: boolean): RecordCursor | undefined;
  /** Frees their space in the buffer. */
  release(): void;
}

/** Where a map's serialised output waits for its spill. */
export interface RecordBuffer {
  readonly sizeBytes: number;
  /** How much of the buffer, from 0 to 1, the records added since the last seal take. */
  readonly fullness: number;
  /** At what fullness it is best spilled. */
  readonly defaultSpillFraction: number;
  /** Moves records here from `queue`. It leaves the rest once one does not fit, or once it is as full as `fullnessLimit`. */
  addFrom(queue: RecordQueue, fullnessLimit?: number): void;
  /** As {@link addFrom}, in a buffer that counts short pairs itself. */
  addShortPairs?(pairs: ShortPairs, fullnessLimit?: number): void;
  /** Sets aside all that was added since the last seal. */
  seal(): SealedRecords;
  /** Frees its memory until that is needed again. It must be empty. */
  shrink(): void;
}

/** How many distinct records a buffer of that size holds. */
export function maxEntriesOf(bufferBytes: number): number {
  return Math.ceil(bufferBytes / MIN_BYTES_PER_ENTRY);
}

/**
 * A map's output, serialised in one circular buffer.
 *
 * A record that is already there is not stored again, but counted, and a hash table finds it. So
 * the million `["the", 1]` of a word count take one entry, and only distinct records are sorted.
 */
export class SortBuffer implements RecordBuffer {
  readonly defaultSpillFraction = USUAL_SPILL_FRACTION;
  fullness = 0;

  private readonly ring: Ring;
  private readonly maxEntries: number;
  private readonly table: RepeatTable;
  private entries = new Int32Array(FIRST_ENTRIES);
  private entryCount = 0;
  private sealedPosition = 0;

  constructor(private readonly arena: Arena) {
    this.ring = new Ring(arena.capacityBytes);
    this.table = new RepeatTable(arena);
    this.maxEntries = maxEntriesOf(arena.capacityBytes);
  }

  get sizeBytes(): number {
    return this.ring.capacityBytes;
  }

  /** Copies take no room, and are counted first. */
  addFrom(queue: RecordQueue, fullnessLimit = Infinity): void {
    const left = this.table.countRepeats(queue);
    let done = 0;
    while (done < left.length && this.fullness < fullnessLimit && this.add(queue, left[done]!))
      done++;
    queue.keepOnly(left.subarray(done));
  }

  /** The rest of the buffer stays in use. */
  seal(): SealedRecords {
    const entries = this.entries.slice(0, this.entryCount);
    const position = (this.sealedPosition = this.ring.position);
    this.table.clear();
    this.entryCount = 0;
    this.fullness = 0;
    return { arena: this.arena, entries, release: () => this.ring.release(position) };
  }

  shrink(): void {
    this.arena.shrink();
  }

  /** Counts or stores record `i` of the queue, and tells whether there was room. */
  private add(queue: RecordQueue, i: number): boolean {
    if (this.table.countRepeat(queue, i)) return true;
    const sizeBytes = queue.bounds[i + 1]! - queue.bounds[i]!;
    const entry = this.entryCount < this.maxEntries ? this.ring.allocate(sizeBytes) : -1;
    if (entry < 0) return false;
    this.arena.write(entry, queue, i);
    this.table.add(i, entry);
    this.remember(entry);
    return true;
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
