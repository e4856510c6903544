/*
 * Sorts a spill by a job's own `sort`. That has no digits for a radix sort, and each call of it is slow.
 * Without this file, the benchmark's `secondary-sort` takes 140% longer. It takes two steps:
 *
 * 1. A radix sort puts the entries in the order of their codecs, which is the order for those that tie.
 * 2. A stable sort puts them in the job's order, and leaves those that tie as they are.
 *
 * If the job's order is close to the codecs' or to its reverse, step 2 needs few comparisons, each of near
 * neighbours. If it is not, the steps take one chunk at a time, and the chunks are merged.
 */
import { byteOrder, type RawComparator } from '@howdah/io';
import {
  isDecoding,
  type DecodingComparator,
  type RecordCursor,
  type RecordOrder,
} from '../records.js';
import { ArenaCursor } from './arena-cursor.js';
import type { Arena } from './arena.js';
import { decodedKey, type DecodedKey } from './decoded-key.js';
import { FieldOrder } from './field-orders.js';
import { LoserTree } from './loser-tree.js';
import { radixSort, type ItemOrder } from './radix-sort.js';

/** The size of a chunk, and the most decoded keys that are remembered. So many stay in the processor's cache. */
export const CHUNK_ENTRIES = 2048;
const SAMPLE_PAIRS = 64;
/** Two orders that are not related agree on half of the pairs. */
const MIN_AGREEING_PAIRS = 0.75 * SAMPLE_PAIRS;

/**
 * A cursor over `entries`, in order.
 * @param steps - Those of `order`: the job's `sort`, and then the codecs'.
 */
export function sortByComparator(
  arena: Arena,
  entries: Int32Array,
  order: RecordOrder,
  steps: readonly ItemOrder[],
): RecordCursor {
  const [byJob, byCodec] = [steps[0]!, steps[1]!];
  const sorted = (some: Int32Array): ArenaCursor => {
    radixSort(some, steps.slice(1));
    stableSort(arena, some, order.key, byJob);
    return new ArenaCursor(arena, some);
  };
  const isOneChunk = entries.length <= CHUNK_ENTRIES;
  if (isOneChunk || (byCodec.hasDigits && areAlike(byJob, byCodec, entries)))
    return sorted(entries);
  const chunks: ArenaCursor[] = [];
  for (let start = 0; start < entries.length; start += CHUNK_ENTRIES)
    chunks.push(sorted(entries.subarray(start, start + CHUNK_ENTRIES)));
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

function stableSort(
  arena: Arena,
  entries: Int32Array,
  order: RawComparator,
  byJob: ItemOrder,
): void {
  const unsorted = entries.slice();
  const places = Array.from(unsorted.keys()).sort(
    isDecoding(order)
      ? compareRemembering(arena, unsorted, order)
      : (a, b) => byJob.compare(unsorted[a]!, unsorted[b]!),
  );
  places.forEach((place, i) => (entries[i] = unsorted[place]!));
}

/** Compares two of `entries`, by their places. It remembers a chunk's worth of decoded keys. */
function compareRemembering(
  arena: Arena,
  entries: Int32Array,
  order: DecodingComparator,
): (a: number, b: number) => number {
  const recent: { readonly place: number; readonly key: DecodedKey }[] = [];
  function keyAt(place: number): unknown {
    const slot = place % CHUNK_ENTRIES;
    if (recent[slot]?.place !== place) {
      const entry = entries[place]!;
      const key = decodedKey(order, arena.bytes, arena.keyStart(entry), arena.keyEnd(entry));
      recent[slot] = { place, key };
    }
    return recent[slot].key();
  }
  const byBytes = new FieldOrder(arena, 'key', byteOrder);
  // Identical keys tie without a call.
  return (a, b) =>
    byBytes.compare(entries[a]!, entries[b]!) && order.compareDecoded(keyAt(a), keyAt(b));
}
