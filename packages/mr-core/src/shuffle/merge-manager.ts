import { Signal } from '@howdah/flow';
import { takeSmallest, totalSize, type Merger, type Segment } from '../sort/merger.js';
import type { Task } from '../task/task.js';

/** A map output larger than this share of the buffer goes straight to disk. */
const MAX_SEGMENT_FRACTION = 0.25;
const DEFAULT_MERGE_FRACTION = 0.66;

/** Runs a merge whose conditions have been met. */
export type Merge = () => Promise<void>;

/** Decides where copied map outputs are kept, and when they are merged. */
export class MergeManager {
  private readonly capacityBytes: number;
  private readonly changed = new Signal();
  /** In memory, as they were copied. */
  private copied: Segment[] = [];
  /** In memory, made by a memory-to-memory merge. */
  private premerged: Segment[] = [];
  private readonly onDisk: Segment[] = [];
  /** The size of `copied` and `premerged` together. */
  private storedBytes = 0;
  /** `storedBytes`, plus the memory of the copies and merges in progress. */
  private reservedBytes = 0;
  /** All the map outputs that have been copied to memory so far, and their size. */
  private copyCount = 0;
  private copyBytes = 0;
  private waitingCopiers = 0;
  private isCopying = true;

  constructor(
    private readonly task: Task,
    private readonly merger: Merger,
  ) {
    this.capacityBytes = task.settings.reduceMemoryBytes * task.settings.shuffleBufferFraction;
  }

  /** Tells where a map output is to go. For memory, it first waits until there is room. */
  async reserve(sizeBytes: number): Promise<'memory' | 'disk'> {
    if (sizeBytes > this.capacityBytes * MAX_SEGMENT_FRACTION) return 'disk';
    const fits = (): boolean => this.reservedBytes + sizeBytes <= this.capacityBytes;
    while (!fits()) {
      this.waitingCopiers++;
      this.changed.notify();
      await this.changed.until(fits, this.task.signal);
      this.waitingCopiers--;
    }
    this.reservedBytes += sizeBytes;
    return 'memory';
  }

  /** Takes a segment that has been copied, or merged to disk. */
  add(segment: Segment): void {
    if ('bytes' in segment) {
      this.copied.push(segment);
      this.storedBytes += segment.sizeBytes;
      this.copyCount++;
      this.copyBytes += segment.sizeBytes;
    } else {
      this.onDisk.push(segment);
    }
    this.changed.notify();
  }

  /** Says that the last map output has been copied. No more merges are started. */
  endCopying(): void {
    this.isCopying = false;
    this.changed.notify();
  }

  /** The merges out of memory, each when it is due. */
  memoryMerges(): AsyncIterable<Merge> {
    return this.whenDue(() => this.memoryToDisk() ?? this.memoryToMemory());
  }

  /** The merges among files, each when it is due. */
  diskMerges(): AsyncIterable<Merge> {
    return this.whenDue(() => this.diskToDisk());
  }

  /** Returns the segments for the last merge, with at most `io.sort.factor` on disk. All other merges must have ended. */
  async finish(): Promise<Segment[]> {
    const { reduceMemoryBytes, reduceBufferFraction } = this.task.settings;
    if (this.storedBytes > reduceMemoryBytes * reduceBufferFraction) await this.flush();
    const files = await this.merger.mergeDown(this.onDisk, 'disk-to-disk');
    return [...this.copied, ...this.premerged, ...files];
  }

  private async *whenDue(find: () => Merge | undefined): AsyncGenerator<Merge, void> {
    for (;;) {
      await this.changed.until(() => !this.isCopying || find() !== undefined, this.task.signal);
      const merge = this.isCopying && find();
      if (merge) yield merge;
      else if (!this.isCopying) return;
    }
  }

  /** Due when the buffer is two thirds full or holds very many segments, or when only a merge can make room for a waiting copier. */
  private memoryToDisk(): Merge | undefined {
    const { inMemoryMergeThreshold } = this.task.settings;
    const count = this.copied.length + this.premerged.length;
    const isDue =
      this.storedBytes >= this.capacityBytes * this.mergeFraction() ||
      count >= (inMemoryMergeThreshold || Infinity) ||
      (this.waitingCopiers > 0 && this.storedBytes === this.reservedBytes);
    return count > 0 && isDue ? () => this.flush() : undefined;
  }

  /** An early merge makes room for copies to come. If they are expected to fit, it would be wasted. */
  private mergeFraction(): number {
    const { settings, local } = this.task;
    const keptBytes = settings.reduceMemoryBytes * settings.reduceBufferFraction;
    const expectedBytes = (this.copyBytes / this.copyCount) * local.maps;
    const willFit = expectedBytes <= Math.min(this.capacityBytes, keptBytes);
    return settings.shuffleMergeFraction ?? (willFit ? 1 : DEFAULT_MERGE_FRACTION);
  }

  /** Due, if it is switched on, when enough segments have come and there is room for their merge. */
  private memoryToMemory(): Merge | undefined {
    const { memoryToMemory, memoryToMemoryThreshold, mergeFactor } = this.task.settings;
    const count = memoryToMemoryThreshold ?? mergeFactor;
    if (!memoryToMemory || this.copied.length < count) return undefined;
    const sizeBytes = totalSize(this.copied.slice(0, count));
    if (this.reservedBytes + sizeBytes > this.capacityBytes) return undefined;
    return async () => {
      this.reservedBytes += sizeBytes;
      const merged = await this.merger.mergeToMemory(this.copied.splice(0, count));
      this.premerged.push(merged);
      this.storedBytes += merged.sizeBytes - sizeBytes;
      this.release(2 * sizeBytes - merged.sizeBytes);
    };
  }

  /** Due when a merge would still leave a full set of files for the last one. */
  private diskToDisk(): Merge | undefined {
    const { mergeFactor } = this.task.settings;
    if (this.onDisk.length < 2 * mergeFactor - 1) return undefined;
    return async () =>
      this.add(
        await this.merger.mergeToDisk(takeSmallest(this.onDisk, mergeFactor), 'disk-to-disk'),
      );
  }

  private async flush(): Promise<void> {
    const segments = [...this.copied, ...this.premerged];
    this.copied = [];
    this.premerged = [];
    this.storedBytes = 0;
    this.add(await this.merger.mergeToDisk(segments, 'memory-to-disk'));
    this.release(totalSize(segments));
  }

  /** Frees memory that was reserved. */
  release(sizeBytes: number): void {
    this.reservedBytes -= sizeBytes;
    this.changed.notify();
  }
}
