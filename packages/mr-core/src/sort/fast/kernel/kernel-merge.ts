import type { RecordOrder, SegmentCursor } from '../../records.js';
import { LoserTree } from '../loser-tree.js';
import { RunReader } from '../run-reader.js';
import { isKernelOrder, startKernel, useOrder, type Kernel } from './kernel.js';
import { RowCursor } from './row-cursor.js';

/** The size of all windows together. Only a long record makes one use more than its start. */
const WINDOWS_BYTES = 16 * 1024 * 1024;
/** A window takes so much of its segment at a time, unless the next record is longer. */
const FILL_BYTES = 64 * 1024;
const MAX_SEGMENTS = WINDOWS_BYTES / FILL_BYTES / 2;

/**
 * A merge in a kernel. The readers check the segments and fill the kernel's windows. From the first
 * record that is larger than a window, a {@link LoserTree} does the rest.
 */
export class KernelMerge extends RowCursor implements SegmentCursor {
  private rest?: LoserTree<SegmentCursor>;
  private hasStarted = false;

  private constructor(
    kernel: Kernel,
    private readonly readers: readonly RunReader[],
    private readonly order: RecordOrder,
    private readonly windowBytes: number,
  ) {
    super(kernel, () => this.mergeBatch());
  }

  /** A merge of `segments`, if a kernel can do it. It cannot read compressed ones. */
  static of(
    segments: readonly SegmentCursor[],
    order: RecordOrder,
    windowBytes = Math.floor(WINDOWS_BYTES / segments.length),
  ): KernelMerge | undefined {
    const { length } = segments;
    if (length === 0 || length > MAX_SEGMENTS || !isKernelOrder(order)) return undefined;
    if (!segments.every((segment) => segment instanceof RunReader)) return undefined;
    const kernel = startKernel(length * windowBytes);
    if (!kernel) return undefined;
    kernel.startMerge(length, windowBytes);
    useOrder(kernel, order);
    return new KernelMerge(kernel, segments, order, windowBytes);
  }

  override next(): boolean {
    return super.next() || this.nextOfRest();
  }

  remainingBytes(): number {
    return this.readers.reduce((sum, reader) => sum + reader.remainingBytes(), 0);
  }

  private mergeBatch(): number {
    const { kernel, readers } = this;
    if (this.rest) return 0;
    const emptied = kernel.emptiedSource.value;
    if (!this.hasStarted) {
      this.hasStarted = true;
      if (!readers.every((_, source) => this.fillWindow(source))) return this.leaveKernel();
      kernel.playAll();
    } else if (emptied >= 0) {
      if (!this.fillWindow(emptied)) return this.leaveKernel();
      kernel.replay();
    }
    return kernel.mergeRows();
  }

  /** Tells whether the source's next record fits. */
  private fillWindow(source: number): boolean {
    const { kernel } = this;
    const reader = this.readers[source]!;
    reader.skip(kernel.takenBytes(source));
    const bytes = reader.peek(FILL_BYTES).subarray(0, this.windowBytes);
    this.bytes.set(bytes, kernel.windowOf(source));
    return kernel.fillWindow(source, bytes.length) === 1;
  }

  /** Returns the size of the last batch of rows, which is empty. */
  private leaveKernel(): number {
    this.readers.forEach((reader, source) => reader.skip(this.kernel.takenBytes(source)));
    this.rest = new LoserTree(this.readers, this.order);
    this.repeatsKey = undefined;
    this.isLastOfKey = false;
    return 0;
  }

  private nextOfRest(): boolean {
    const { rest } = this;
    if (!rest?.next()) return false;
    this.setRecord(rest);
    this.copies = rest.copies;
    return true;
  }
}
