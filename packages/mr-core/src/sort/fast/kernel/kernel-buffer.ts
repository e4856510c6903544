import { required } from '@howdah/contracts';
import { LARGE_BYTES } from '@howdah/io/framework';
import type { RecordCursor, RecordOrder } from '../../records.js';
import { Arena } from '../arena.js';
import { MAX_QUEUED_RECORDS, type RecordQueue } from '../record-queue.js';
import { RepeatTrial } from '../repeat-trial.js';
import type { ShortPairs } from '../short-pairs.js';
import { maxEntriesOf, type RecordBuffer, type SealedRecords } from '../sort-buffer.js';
import { isKernelOrder, startKernel, useOrder, type Kernel } from './kernel.js';
import { RowCursor } from './row-cursor.js';

/** With its table and its sort, a larger buffer could reach addresses that an `Int32Array` cannot hold. */
const MAX_BUFFER_BYTES = 512 * 1024 * 1024;
/** What the kernel's list, table and sort may allocate for each entry. They seldom use half of it. */
const MOST_BYTES_PER_ENTRY = 60;
/** The table of short pairs is no larger than this share of the buffer. */
const SHORT_PAIRS_SHARE = 1 / 6;
const NONE = new Int32Array(0);

/** A kernel that is a buffer, and a view of all its memory. */
interface Started {
  readonly kernel: Kernel;
  readonly words: Int32Array;
}

/**
 * As `SortBuffer`, but in a kernel, which counts the copies and sorts. It takes a whole batch or
 * nothing, and so may become a little more than full. It is not circular: the sort takes the memory
 * of the hash table, so the map waits for each spill.
 */
export class KernelBuffer implements RecordBuffer {
  readonly defaultSpillFraction = 1;
  fullness = 0;
  /** The most that it has held, which tells how much real memory it takes. */
  peakFullness = 0;

  private trial = new RepeatTrial();
  private isSealed = false;

  private constructor(
    readonly sizeBytes: number,
    private started?: Started,
  ) {}

  /** A buffer of that size, if a kernel can be one. */
  static of(sizeBytes: number): KernelBuffer | undefined {
    const started = sizeBytes <= MAX_BUFFER_BYTES ? start(sizeBytes) : undefined;
    return started && new KernelBuffer(sizeBytes, started);
  }

  addFrom(queue: RecordQueue, fullnessLimit = 1): void {
    const { length, bounds } = queue;
    if (length === 0 || !this.hasRoom(fullnessLimit)) return;
    const { kernel, words } = this.memory();
    const findsCopies = !this.trial.shouldBypass(queue);
    words.set(queue.words.subarray(0, bounds[length]! >> 2), kernel.batchAddress() >> 2);
    const added = kernel.addEntries(length, findsCopies);
    if (findsCopies) this.trial.countDistinct(added);
    queue.keepOnly(NONE);
    this.measure(kernel);
  }

  addShortPairs(pairs: ShortPairs, fullnessLimit = 1): void {
    const { length } = pairs;
    if (length === 0 || !this.hasRoom(fullnessLimit)) return;
    const { kernel, words } = this.memory();
    words.set(pairs.take(), kernel.shortBatchAddress() >> 2);
    kernel.addShortPairs(length);
    this.measure(kernel);
  }

  seal(): SealedRecords {
    const started = this.memory();
    const { kernel, words } = started;
    const list = kernel.listEntries();
    this.isSealed = true;
    this.trial = new RepeatTrial();
    this.fullness = 0;
    return {
      arena: new Arena(words.byteLength, words),
      entries: new Int32Array(words.buffer, list, kernel.heldEntries()),
      sort: (members, order, sortsValues) =>
        isKernelOrder(order) ? sort(started, list, members, order, sortsValues) : undefined,
      release: () => {
        kernel.clearBuffer();
        this.isSealed = false;
      },
    };
  }

  /** A kernel's memory cannot shrink, so the next record starts another kernel. */
  shrink(): void {
    this.started = undefined;
  }

  private hasRoom(fullnessLimit: number): boolean {
    return !this.isSealed && this.fullness < Math.min(1, fullnessLimit);
  }

  private measure(kernel: Kernel): void {
    const { sizeBytes } = this;
    this.fullness = Math.max(
      kernel.heldBytes() / sizeBytes,
      kernel.heldEntries() / maxEntriesOf(sizeBytes),
    );
    this.peakFullness = Math.max(this.peakFullness, this.fullness);
  }

  private memory(): Started {
    return (this.started ??= required(start(this.sizeBytes), "memory for a map's sort buffer"));
  }
}

function start(sizeBytes: number): Started | undefined {
  // With room for one more batch.
  const capacityBytes = sizeBytes + LARGE_BYTES;
  const maxEntries = maxEntriesOf(sizeBytes) + MAX_QUEUED_RECORDS;
  const shortBytes = Math.floor(SHORT_PAIRS_SHARE * sizeBytes);
  const kernel = startKernel(capacityBytes + MOST_BYTES_PER_ENTRY * maxEntries + shortBytes);
  kernel?.startBuffer(capacityBytes, maxEntries, shortBytes);
  return kernel && { kernel, words: new Int32Array(kernel.memory.buffer) };
}

/** It overwrites the kernel's list of entries, which is not needed once they are partitioned. */
function sort(
  { kernel, words }: Started,
  list: number,
  members: Int32Array,
  order: RecordOrder,
  sortsValues: boolean,
): RecordCursor {
  words.set(members, list >> 2);
  useOrder(kernel, order);
  kernel.startSort(list, members.length);
  while (kernel.continueSort(sortsValues));
  return new RowCursor(kernel, kernel.sortedRows);
}
