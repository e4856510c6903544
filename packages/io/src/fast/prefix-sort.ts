/*
 * A radix sort of ranges of bytes, for the entries of a `Map` or a `Set`. A job may emit millions of those,
 * so it reuses its arrays. Each range is sorted by a prefix of four bytes, and read again only if that ties.
 * A test holds it to `Array.prototype.sort`, with which the benchmark's `stripes` takes 18% longer.
 */
import type { ByteWriter } from '../byte-writer.js';
import { compareBytes } from '../bytes.js';
import { copyWords } from './words.js';

/** The most ranges that it sorts. Its arrays take real memory only where they are used. */
export const MAX_RANGES = 2 ** 18;

const PREFIX_BYTES = 4;
const SIGN = 1 << 31;
/** With no more ranges than this, moving them one by one is faster than counting. */
const FEW_RANGES = 24;
/** The same for ranges that start alike, as `user1` and `user2` do, and so would be read for each comparison. */
const FEW_TIED_RANGES = 4;
const MAX_BUCKET_BITS = 11;

/** Range `i` is from `bounds[i]` to `bounds[i + 1]`. */
const bounds = new Int32Array(MAX_RANGES + 1);
/** The numbers of the ranges, and their prefixes. The two are sorted together. */
const ranges = new Int32Array(MAX_RANGES);
const prefixes = new Int32Array(MAX_RANGES);
const spareRanges = new Int32Array(MAX_RANGES);
const sparePrefixes = new Int32Array(MAX_RANGES);
/** How many ranges each bucket has, and then where its next one goes. */
const places = new Int32Array(2 ** MAX_BUCKET_BITS + 1);
/** The long runs of ranges that agree on all bytes before `offset`. */
const ties: { start: number; end: number; offset: number }[] = [];

/**
 * Notes the next range, which starts where the last one ended, or at 0.
 * @param prefix - From {@link prefixOf}.
 */
export function setRange(index: number, end: number, prefix: number): void {
  ranges[index] = index;
  bounds[index + 1] = end;
  prefixes[index] = prefix;
}

/** The bytes from `at` to `end` as a number that is in their order: the first four, or else zeros. */
export function prefixOf(view: DataView, at: number, end: number): number {
  if (end - at >= PREFIX_BYTES) return view.getInt32(at) ^ SIGN;
  let prefix = SIGN;
  for (let i = 0; at + i < end; i++) prefix ^= view.getUint8(at + i) << (24 - 8 * i);
  return prefix;
}

/**
 * Adds the first `count` ranges of `from` to `out`, in order. No range may be another with zeros added.
 * @param offset - Where in the ranges their prefixes are. They must agree on the bytes before that.
 */
export function writeSorted(
  from: ByteWriter,
  count: number,
  offset: number,
  out: ByteWriter,
): void {
  sortByPrefix(from, 0, count, offset);
  while (ties.length > 0) breakTie(from);
  out.reserve(bounds[count]!);
  let at = out.length;
  for (let i = 0; i < count; i++) {
    const start = bounds[ranges[i]!]!;
    const end = bounds[ranges[i]! + 1]!;
    copyWords(from.view, start, end, out.view, at);
    at += end - start;
  }
  out.length = at;
}

function sortByPrefix(from: ByteWriter, start: number, end: number, offset: number): void {
  const mayAllTie = prefixes[start] === prefixes[end - 1];
  if (end - start <= (mayAllTie ? FEW_TIED_RANGES : FEW_RANGES)) insertionSort(from, start, end);
  else radixSort(from, start, end, offset);
}

function insertionSort(from: ByteWriter, start: number, end: number): void {
  for (let i = start + 1; i < end; i++) {
    const range = ranges[i]!;
    const prefix = prefixes[i]!;
    let at = i;
    for (; at > start && prefixes[at - 1]! >= prefix; at--) {
      if (prefixes[at - 1] === prefix && compare(from.bytes, ranges[at - 1]!, range) <= 0) break;
      ranges[at] = ranges[at - 1]!;
      prefixes[at] = prefixes[at - 1]!;
    }
    ranges[at] = range;
    prefixes[at] = prefix;
  }
}

function compare(bytes: Uint8Array, a: number, b: number): number {
  return compareBytes(bytes, bounds[a]!, bounds[a + 1]!, bytes, bounds[b]!, bounds[b + 1]!);
}

/** Spreads the ranges over buckets, by the highest bits in which their prefixes differ, and sorts each. */
function radixSort(from: ByteWriter, start: number, end: number, offset: number): void {
  let least = prefixes[start]!;
  let greatest = least;
  for (let i = start; i < end; i++) {
    least = Math.min(least, prefixes[i]!);
    greatest = Math.max(greatest, prefixes[i]!);
  }
  if (least === greatest) {
    ties.push({ start, end, offset: offset + PREFIX_BYTES });
    return;
  }
  const bucketBits = Math.min(MAX_BUCKET_BITS, 33 - Math.clz32(end - start));
  const shift = Math.max(0, 32 - Math.clz32(greatest - least) - bucketBits);
  distribute(start, end, shift, least >> shift, greatest >> shift);
  for (let first = start, next = start; first < end; first = next) {
    const bucket = prefixes[next++]! >> shift;
    while (next < end && prefixes[next]! >> shift === bucket) next++;
    if (next - first > 1) sortByPrefix(from, first, next, offset);
  }
}

/** A counting sort by `prefix >> shift`, which is from `lowest` to `highest`. */
function distribute(
  start: number,
  end: number,
  shift: number,
  lowest: number,
  highest: number,
): void {
  for (let bucket = 0; bucket <= highest - lowest; bucket++) places[bucket] = 0;
  for (let i = start; i < end; i++) {
    spareRanges[i] = ranges[i]!;
    sparePrefixes[i] = prefixes[i]!;
    places[(prefixes[i]! >> shift) - lowest]!++;
  }
  for (let bucket = 0, next = start; bucket <= highest - lowest; bucket++) {
    const size = places[bucket]!;
    places[bucket] = next;
    next += size;
  }
  for (let i = start; i < end; i++) {
    const at = places[(sparePrefixes[i]! >> shift) - lowest]!++;
    ranges[at] = spareRanges[i]!;
    prefixes[at] = sparePrefixes[i]!;
  }
}

/** Sorts the last tie by its next four bytes, unless none of its ranges has any. */
function breakTie(from: ByteWriter): void {
  const { start, end, offset } = ties.pop()!;
  let hasBytes = false;
  for (let i = start; i < end; i++) {
    const at = bounds[ranges[i]!]! + offset;
    const rangeEnd = bounds[ranges[i]! + 1]!;
    prefixes[i] = prefixOf(from.view, at, rangeEnd);
    hasBytes ||= at < rangeEnd;
  }
  if (hasBytes) sortByPrefix(from, start, end, offset);
}
