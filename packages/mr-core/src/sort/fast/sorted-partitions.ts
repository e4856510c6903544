import { byteOrder, type RawComparator } from '@howdah/io';
import { RecordCursor, type Partitioner, type RecordOrder } from '../records.js';
import type { CollectorContext } from '../sorter.js';
import type { Arena } from './arena.js';
import { radixSort, type ItemOrder } from './radix-sort.js';
import type { SealedRecords } from './sort-buffer.js';
import { mayTie } from './ties.js';

/** A combiner merges a key's values, in any order. So from this size on, a spill that has one leaves them unsorted. */
export const MANY_ENTRIES = 100_000;

/** A cursor over each partition's records, in order. A partition is sorted only when it is asked for. */
export function* sortedPartitions(
  { arena, entries, sort }: Omit<SealedRecords, 'release'>,
  { partitionCount, partitioner, order, hasCombiner }: CollectorContext,
): Generator<RecordCursor, void> {
  const sortsValues = !hasCombiner || entries.length < MANY_ENTRIES;
  const orders = fieldOrders(arena, order).filter(({ isKey }) => isKey || sortsValues);
  const partitions = partitionsOf(arena, entries, partitioner);
  for (const members of groupBy(entries, partitions, partitionCount))
    yield sort?.(members, order, sortsValues) ?? sortInArena(arena, members, orders);
}

function sortInArena(arena: Arena, members: Int32Array, orders: FieldOrder[]): RecordCursor {
  radixSort(members, orders);
  return new ArenaCursor(arena, members);
}

/** The steps of `compareRecords`. */
function fieldOrders(arena: Arena, order: RecordOrder): FieldOrder[] {
  const orders = [new FieldOrder(arena, 'key', order.key)];
  if (order.exactKey) orders.push(new FieldOrder(arena, 'key', order.exactKey));
  orders.push(new FieldOrder(arena, 'value', order.value));
  if (mayTie(order))
    orders.push(new FieldOrder(arena, 'key', byteOrder), new FieldOrder(arena, 'value', byteOrder));
  return orders;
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

/** Orders entries by their keys, or by their values. */
class FieldOrder implements ItemOrder {
  readonly hasDigits: boolean;
  readonly isKey: boolean;

  constructor(
    private readonly arena: Arena,
    field: 'key' | 'value',
    private readonly order: RawComparator,
  ) {
    this.hasDigits = order.digit !== undefined;
    this.isKey = field === 'key';
  }

  compare(a: number, b: number): number {
    const { bytes } = this.arena;
    return this.order.compare(bytes, this.start(a), this.end(a), bytes, this.start(b), this.end(b));
  }

  digit(entry: number, depth: number): number {
    return this.order.digit!(this.arena.bytes, this.start(entry), this.end(entry), depth);
  }

  private start(entry: number): number {
    return this.isKey ? this.arena.keyStart(entry) : this.arena.keyEnd(entry);
  }

  private end(entry: number): number {
    return this.isKey ? this.arena.keyEnd(entry) : this.arena.valueEnd(entry);
  }
}

/** Gives each entry, with as many copies as were emitted. */
class ArenaCursor extends RecordCursor {
  private index = 0;

  constructor(
    private readonly arena: Arena,
    private readonly entries: Int32Array,
  ) {
    super();
    this.setBuffer(arena.bytes);
  }

  next(): boolean {
    const { arena, entries, index } = this;
    if (index === entries.length) return false;
    const entry = entries[this.index++]!;
    this.keyStart = arena.keyStart(entry);
    this.keyEnd = arena.keyEnd(entry);
    this.valueEnd = arena.valueEnd(entry);
    this.copies = arena.count(entry);
    return true;
  }
}
