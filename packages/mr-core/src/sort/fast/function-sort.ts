/*
 * Sorts a spill by a job's `sort` function, which takes decoded keys. Decoding two keys for each comparison
 * makes the benchmark's `secondary-sort` take XX% longer. So it is sorted in one of two other ways.
 */
import { byteOrder } from '@howdah/io';
import type { DecodingComparator, RecordCursor, RecordOrder } from '../records.js';
import { ArenaCursor } from './arena-cursor.js';
import type { Arena } from './arena.js';
import { decodedKey } from './decoded-key.js';
import { FieldOrder } from './field-orders.js';
import { LoserTree } from './loser-tree.js';
import { radixSort, type ItemOrder } from './radix-sort.js';

/** So many decoded keys stay in the processor's cache, and are garbage before the next collection. */
export const CHUNK_ENTRIES = 2048;
const SAMPLE_PAIRS = 64;
/** Two orders that are not related agree on half of the pairs. */
const MIN_AGREEING_PAIRS = 0.75 * SAMPLE_PAIRS;

/**
 * A cursor over `entries`, in order.
 * @param tieBreakers - The steps of `order` after its first.
 */
export function sortByFunction(
  arena: Arena,
  entries: Int32Array,
  order: RecordOrder & { readonly key: DecodingComparator },
  tieBreakers: readonly ItemOrder[],
): RecordCursor {
  const byFunction = new FieldOrder(arena, 'key', order.key);
  const byCodec = tieBreakers[0]!;
  if (
    entries.length > CHUNK_ENTRIES &&
    byCodec.hasDigits &&
    areAlike(byFunction, byCodec, entries)
  ) {
    // An array's sort is stable, and needs few comparisons for input that is nearly sorted, either way.
    radixSort(entries, tieBreakers);
    entries.set(Array.from(entries).sort((a, b) => byFunction.compare(a, b)));
    return new ArenaCursor(arena, entries);
  }
  const chunks: ArenaCursor[] = [];
  for (let start = 0; start < entries.length; start += CHUNK_ENTRIES) {
    const chunk = entries.subarray(start, start + CHUNK_ENTRIES);
    radixSort(chunk, tieBreakers);
    sortDecoded(arena, chunk, order.key);
    chunks.push(new ArenaCursor(arena, chunk));
  }
  return new LoserTree(chunks, order);
}

/** Whether, for most pairs of entries, one order is the other or its reverse. */
function areAlike(first: ItemOrder, second: ItemOrder, entries: Int32Array): boolean {
  const step = Math.floor(entries.length / (2 * SAMPLE_PAIRS));
  let [agreeing, opposed] = [0, 0];
  for (let i = 0; i < SAMPLE_PAIRS; i++) {
    const [a, b] = [entries[i * step]!, entries.at(-1 - i * step)!];
    const product = first.compare(a, b) * second.compare(a, b);
    if (product >= 0) agreeing++;
    if (product <= 0) opposed++;
  }
  return Math.max(agreeing, opposed) >= MIN_AGREEING_PAIRS;
}

/** A stable sort, which decodes each key once. */
function sortDecoded(arena: Arena, entries: Int32Array, sort: DecodingComparator): void {
  const byBytes = new FieldOrder(arena, 'key', byteOrder);
  const items = Array.from(entries, (entry) => ({
    entry,
    key: decodedKey(sort, arena.bytes, arena.keyStart(entry), arena.keyEnd(entry)),
  }));
  items.sort((a, b) => byBytes.compare(a.entry, b.entry) && sort.compareDecoded(a.key(), b.key()));
  entries.set(items.map(({ entry }) => entry));
}
