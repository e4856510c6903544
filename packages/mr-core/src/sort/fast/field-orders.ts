import { byteOrder, type RawComparator } from '@howdah/io';
import type { RecordOrder } from '../records.js';
import type { Arena } from './arena.js';
import type { ItemOrder } from './radix-sort.js';
import { mayTie } from './ties.js';

/** The steps of `compareRecords`, for an arena's entries. */
export function fieldOrders(arena: Arena, order: RecordOrder): FieldOrder[] {
  const orders = [new FieldOrder(arena, 'key', order.key)];
  if (order.exactKey) orders.push(new FieldOrder(arena, 'key', order.exactKey));
  orders.push(new FieldOrder(arena, 'value', order.value));
  if (mayTie(order))
    orders.push(new FieldOrder(arena, 'key', byteOrder), new FieldOrder(arena, 'value', byteOrder));
  return orders;
}

/** Orders entries by their keys, or by their values. */
export class FieldOrder implements ItemOrder {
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
