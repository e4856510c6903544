import type { RawComparator } from '@howdah/io';
import type { Arena } from './arena.js';
import { RecordCursor, type RecordOrder } from './cursor.js';
import { radixSort, type ItemOrder } from './radix-sort.js';
import type { SealedRecords } from './sort-buffer.js';

const PREFETCHED_ENTRIES = 64;

/** Picks the reducer of the key at `bytes[start..end)`. */
export type Partitioner = (bytes: Uint8Array, start: number, end: number) => number;

/** Each partition's records in order, partition by partition. One is sorted when its turn comes. */
export function* sortedPartitions(
  { arena, entries }: SealedRecords,
  partitionCount: number,
  partitioner: Partitioner,
  order: RecordOrder,
): Generator<RecordCursor, void> {
  const partitions = entries.map((entry) =>
    partitioner(arena.bytes, arena.keyStart(entry), arena.keyEnd(entry)),
  );
  const keyOrders = order.exactKey ? [order.key, order.exactKey] : [order.key];
  const orders = [...keyOrders.map((key) => keyOrder(arena, key)), valueOrder(arena, order.value)];
  for (const members of groupBy(entries, partitions, partitionCount)) {
    radixSort(members, orders);
    yield new ArenaCursor(arena, members);
  }
}

/** A counting sort: the items of group 0, then those of group 1, and so on. */
function groupBy(items: Int32Array, groups: Int32Array, groupCount: number): Int32Array[] {
  const next = new Int32Array(groupCount + 1);
  for (let i = 0; i < groups.length; i++) next[groups[i]! + 1]!++;
  for (let group = 0; group < groupCount; group++) next[group + 1]! += next[group]!;
  const grouped = new Int32Array(items.length);
  const views = Array.from({ length: groupCount }, (_, group) =>
    grouped.subarray(next[group], next[group + 1]),
  );
  for (let i = 0; i < items.length; i++) grouped[next[groups[i]!]!++] = items[i]!;
  return views;
}

function keyOrder(arena: Arena, order: RawComparator): ItemOrder {
  const { bytes } = arena;
  return {
    compare: (a, b) =>
      order.compare(
        bytes,
        arena.keyStart(a),
        arena.keyEnd(a),
        bytes,
        arena.keyStart(b),
        arena.keyEnd(b),
      ),
    digit:
      order.digit && ((a, depth) => order.digit!(bytes, arena.keyStart(a), arena.keyEnd(a), depth)),
  };
}

function valueOrder(arena: Arena, order: RawComparator): ItemOrder {
  const { bytes } = arena;
  return {
    compare: (a, b) =>
      order.compare(
        bytes,
        arena.keyEnd(a),
        arena.valueEnd(a),
        bytes,
        arena.keyEnd(b),
        arena.valueEnd(b),
      ),
    digit:
      order.digit && ((a, depth) => order.digit!(bytes, arena.keyEnd(a), arena.valueEnd(a), depth)),
  };
}

/** Gives each entry, with as many copies as were emitted. */
class ArenaCursor extends RecordCursor {
  private index = 0;

  constructor(
    private readonly arena: Arena,
    private readonly entries: Int32Array,
  ) {
    super();
    this.lookAt(arena.bytes);
  }

  next(): boolean {
    const { arena, entries, index } = this;
    if (index === entries.length) return false;
    if (index % PREFETCHED_ENTRIES === 0)
      arena.prefetch(entries, index, Math.min(entries.length, index + PREFETCHED_ENTRIES));
    const entry = entries[this.index++]!;
    this.keyStart = arena.keyStart(entry);
    this.keyEnd = arena.keyEnd(entry);
    this.valueEnd = arena.valueEnd(entry);
    this.copies = arena.count(entry);
    return true;
  }
}
