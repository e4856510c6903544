/*
 * A job that counts emits a short word and a small number, millions of times. Such a pair fits in three
 * words, so it is counted in a hash table of its own, and serialised only once:
 *
 *   slot = | number (1 byte), key (11 bytes, with zeros before it) | how many times it was emitted |
 *
 * A slot holds the whole pair, so finding it takes one read from memory, where the sort buffer takes two.
 */
import { autoKey, autoValue } from '@howdah/io';
import { Tag } from '@howdah/io/framework';
import type { PairCodecs } from '../../job/job.js';
import { mix } from './entry.js';
import { prefetchSlots } from './prefetch.js';
import type { RecordQueue } from './record-queue.js';

const MAX_KEY_LENGTH = 11;
const MAX_NUMBER = 255;

/** The words of a slot. */
const HIGH = 0;
const MIDDLE = 1;
const LOW = 2;
const COUNT = 3;
const SLOT_WORDS = 4;

const FIRST_SLOTS = 64;
const MAX_LOAD = 0.7;
/** The table is no larger than this share of the sort buffer. */
const SHARE_OF_BUFFER = 1 / 6;
/** Pairs are looked up so many at a time, so that their reads from memory overlap. */
const BATCH_PAIRS = 128;
/** It is emptied after so many pairs, so that no count overflows. */
const MAX_PAIRS = 2 ** 29;

/** Counts short pairs until it is full, and then moves them to a queue. */
export class ShortPairs {
  /** Whether {@link moveTo} must be called, until this is no longer set, before the next pair. */
  isFull = false;

  private slots = new Int32Array(FIRST_SLOTS * SLOT_WORDS);
  private readonly maxWords: number;
  private size = 0;
  private pairs = 0;
  /** Where {@link moveTo} goes on from. */
  private moved = 0;
  /** The pairs that have not been looked up yet, laid out as slots, and the slot of each. */
  private readonly batch = new Int32Array(BATCH_PAIRS * SLOT_WORDS);
  private readonly homes = new Int32Array(BATCH_PAIRS);
  private batchSize = 0;

  private constructor(bufferBytes: number) {
    this.maxWords = (bufferBytes * SHARE_OF_BUFFER) / 4;
  }

  /** A table, unless the job has declared its codecs, or has too small a buffer for one. */
  static for({ key, value }: PairCodecs, bufferBytes: number): ShortPairs | undefined {
    const hasRoom = bufferBytes * SHARE_OF_BUFFER >= 4 * BATCH_PAIRS * SLOT_WORDS * 4;
    return key === autoKey && value === autoValue && hasRoom
      ? new ShortPairs(bufferBytes)
      : undefined;
  }

  /** Takes a pair, if it is a short ASCII string and a small number, and tells whether it did. */
  tryAdd(key: unknown, value: unknown): boolean {
    if (typeof key !== 'string' || key.length > MAX_KEY_LENGTH || typeof value !== 'number')
      return false;
    const number = value & MAX_NUMBER;
    if (number !== value || number === 0) return false;
    let high = 0;
    let middle = 0;
    let low = 0;
    let allBits = 0;
    for (let i = 0; i < key.length; i++) {
      const unit = key.charCodeAt(i);
      high = (high << 8) | (middle >>> 24);
      middle = (middle << 8) | (low >>> 24);
      low = (low << 8) | unit;
      allBits |= unit | (unit - 1);
    }
    // A zero would be taken for those before the key.
    if (allBits >>> 7 !== 0) return false;
    const { batch } = this;
    const at = SLOT_WORDS * this.batchSize++;
    batch[at + HIGH] = high | (number << 24);
    batch[at + MIDDLE] = middle;
    batch[at + LOW] = low;
    if (this.batchSize === BATCH_PAIRS) this.countBatch();
    return true;
  }

  /** Makes it full, since its pairs are needed now. */
  end(): void {
    this.countBatch();
    this.isFull = true;
  }

  /** Serialises pairs into `queue`, until that is full or there are none left. */
  moveTo(queue: RecordQueue): void {
    const { slots } = this;
    for (; this.moved < slots.length; this.moved += SLOT_WORDS) {
      if (queue.isFull) return;
      if (slots[this.moved + COUNT] !== 0) serialise(slots, this.moved, queue);
    }
    this.slots = new Int32Array(FIRST_SLOTS * SLOT_WORDS);
    this.size = this.pairs = this.moved = 0;
    this.isFull = false;
  }

  private countBatch(): void {
    while (!this.hasRoomForBatch()) this.grow();
    const { slots, batch, homes, batchSize } = this;
    for (let i = 0; i < batchSize; i++) homes[i] = homeOf(batch, SLOT_WORDS * i, slots);
    prefetchSlots(slots, homes, batchSize);
    let added = 0;
    for (let i = 0; i < batchSize; i++)
      if (add(slots, homes[i]!, batch, SLOT_WORDS * i, 1)) added++;
    this.size += added;
    this.pairs += batchSize;
    this.batchSize = 0;
    const canGrow = 2 * slots.length <= this.maxWords;
    this.isFull = this.pairs >= MAX_PAIRS || !(canGrow || this.hasRoomForBatch());
  }

  private hasRoomForBatch(): boolean {
    return (this.size + BATCH_PAIRS) * SLOT_WORDS <= MAX_LOAD * this.slots.length;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    for (let at = 0; at < old.length; at += SLOT_WORDS)
      if (old[at + COUNT] !== 0) add(slots, homeOf(old, at, slots), old, at, old[at + COUNT]!);
  }
}

/** Where in `slots` the search for the pair at `pairs[at]` starts. */
function homeOf(pairs: Int32Array, at: number, slots: Int32Array): number {
  const hash = mix(mix(mix(mix(0, pairs[at + HIGH]!), pairs[at + MIDDLE]!), pairs[at + LOW]!), 0);
  return (hash << 2) & (slots.length - 1);
}

/** Counts the pair at `pairs[at]`, and tells whether it is new. */
function add(
  slots: Int32Array,
  home: number,
  pairs: Int32Array,
  at: number,
  count: number,
): boolean {
  const high = pairs[at + HIGH]!;
  const middle = pairs[at + MIDDLE]!;
  const low = pairs[at + LOW]!;
  for (let slot = home; ; slot = (slot + SLOT_WORDS) & (slots.length - 1)) {
    const differing =
      (slots[slot + HIGH]! ^ high) | (slots[slot + MIDDLE]! ^ middle) | (slots[slot + LOW]! ^ low);
    if (differing === 0) {
      slots[slot + COUNT]! += count;
      return false;
    }
    if (slots[slot + COUNT] === 0) {
      slots[slot + HIGH] = high;
      slots[slot + MIDDLE] = middle;
      slots[slot + LOW] = low;
      slots[slot + COUNT] = count;
      return true;
    }
  }
}

function serialise(slots: Int32Array, at: number, queue: RecordQueue): void {
  const out = queue.startRecord();
  out.writeByte(Tag.String);
  // Byte 0 is the number, and the key's bytes are those after it that are not zero.
  for (let i = 1; i <= MAX_KEY_LENGTH; i++) {
    const byte = (slots[at + (i >> 2)]! >>> (24 - 8 * (i & 3))) & 0xff;
    if (byte !== 0) out.writeByte(byte);
  }
  const keyEnd = out.length;
  autoValue.write(slots[at + HIGH]! >>> 24, out);
  queue.endRecord(keyEnd, slots[at + COUNT]!);
}
