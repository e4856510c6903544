import type { Partitioner, RecordCursor, RecordOrder } from '../records.js';
import type { CollectorContext } from '../sorter.js';
import { ArenaCursor } from './arena-cursor.js';
import type { Arena } from './arena.js';
import { sortByComparator } from './comparator-sort.js';
import { fieldOrders } from './field-orders.js';
import { radixSort, type ItemOrder } from './radix-sort.js';
import type { SealedRecords } from './sort-buffer.js';

/** A combiner merges a key's values, in any order. So from this size on, a spill that has one leaves them unsorted. */
export const MANY_ENTRIES = 100_000;

/** A cursor over each partition's records, in order. A partition is sorted only when it is asked for. */
export function* sortedPartitions(
  { arena, entries, sort }: Omit<SealedRecords, 'release'>,
  { partitionCount, partitioner, order, hasCombiner }: CollectorContext,
): Generator<RecordCursor, void> {
  const sortsValues = !hasCombiner || entries.length < MANY_ENTRIES;
  const steps = fieldOrders(arena, order).filter(({ isKey }) => isKey || sortsValues);
  const partitions = partitionsOf(arena, entries, partitioner);
  for (const members of groupBy(entries, partitions, partitionCount))
    yield sort?.(members, order, sortsValues) ?? sortInArena(arena, members, order, steps);
}

function sortInArena(
  arena: Arena,
  members: Int32Array,
  order: RecordOrder,
  steps: readonly ItemOrder[],
): RecordCursor {
  if (order.exactKey && !order.key.digit) return sortByComparator(arena, members, order, steps);
  radixSort(members, steps);
  return new ArenaCursor(arena, members);
}

function partitionsOf(arena: Arena, entries: Int32Array, partitioner: Partitioner): Int32Array {
  const partitions = new Int32Array(entries.length);
  for (let i = 0; i < entries.length; i++)
    partitions[i] = partitioner(
      arena.bytes,
      arena.keyStart(entries[i]!),
      arena.keyEnd(entries[i]!),
    );
  return partitions;
}

/** A counting sort: the items of group 0, then those of group 1, and so on. */
function groupBy(items: Int32Array, groups: Int32Array, groupCount: number): Int32Array[] {
  const next = groupSizes(groups, groupCount);
  const grouped = new Int32Array(items.length);
  const views: Int32Array[] = [];
  for (let group = 0, start = 0; group < groupCount; group++) {
    views.push(grouped.subarray(start, start + next[group]!));
    next[group] = start;
    start += views[group]!.length;
  }
  for (let i = 0; i < items.length; i++) grouped[next[groups[i]!]!++] = items[i]!;
  return views;
}

function groupSizes(groups: Int32Array, groupCount: number): Int32Array {
  const sizes = new Int32Array(groupCount);
  for (let i = 0; i < groups.length; i++) sizes[groups[i]!]!++;
  return sizes;
}
