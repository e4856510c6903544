import type { ByteSlice, ByteWriter, Codec } from '@howdah/io';
import { cloneBytes, framingOf } from '@howdah/io/framework';
import type { Counter } from '../../counters.js';
import type { PairCodecs } from '../../job/job.js';
import type { CollectorContext, MapOutputCollector } from '../sorter.js';
import { Arena } from './arena.js';
import { RecordQueue } from './record-queue.js';
import { ShortPairs } from './short-pairs.js';
import { SortBuffer, type RecordBuffer, type SealedRecords } from './sort-buffer.js';
import { sortedPartitions } from './sorted-partitions.js';

/**
 * The fast sorter's collector: a circular buffer, as in Hadoop's class of this name.
 *
 * ```text
 * map -> queue -> [ being spilled | being filled ] -> partition, sort, combine -> spills -> merge
 * ```
 *
 * A spill starts when the buffer is 80% full. The map continues in the other 20% while the spill waits
 * for the disk, and stops only if that fills up too. The map of a large split has a `KernelBuffer`
 * instead. That takes short pairs beside the queue, and takes nothing during a spill, so it is filled to the end.
 */
export class MapOutputBuffer implements MapOutputCollector {
  private readonly codecs: PairCodecs;
  private readonly shortPairs?: ShortPairs;
  private readonly spillFraction: number;
  private readonly outputBytes: Counter;
  private queue: RecordQueue;
  private readonly writeKeyBytes: SliceWriter;
  private readonly writeValueBytes: SliceWriter;
  /** The spill in progress. One that has failed stays here, for `drain` or `close` to throw. */
  private spilling?: Promise<void>;

  isFull = false;

  /**
   * @param buffer - Must be empty.
   * @param onClosed - Called when the buffer is empty again, and can be reused.
   */
  constructor(
    private readonly context: CollectorContext,
    private readonly buffer: RecordBuffer,
    private readonly onClosed: () => void,
  ) {
    this.codecs = context.codecs;
    this.shortPairs = buffer.addShortPairs && ShortPairs.for(this.codecs, buffer.sizeBytes);
    this.queue = new RecordQueue(buffer.sizeBytes);
    this.writeKeyBytes = sliceWriter(this.codecs.key);
    this.writeValueBytes = sliceWriter(this.codecs.value);
    this.spillFraction = context.spillFraction ?? buffer.defaultSpillFraction;
    this.outputBytes = context.outputBytes;
  }

  collect(key: unknown, value: unknown): void {
    const { queue, shortPairs } = this;
    if (shortPairs?.tryAdd(key, value)) {
      if (shortPairs.isFull) this.emptyQueue();
    } else {
      this.serialise(key, value);
      if (queue.isFull) this.emptyQueue();
    }
  }

  collectBytes(key: ByteSlice, value: ByteSlice): void {
    const { queue } = this;
    const out = queue.startRecord();
    this.writeKeyBytes(key, out);
    const keyEnd = out.length;
    this.writeValueBytes(value, out);
    queue.endRecord(keyEnd);
    if (queue.isFull) this.emptyQueue();
  }

  async drain(): Promise<void> {
    while (this.isFull) {
      if (this.isSpillDue()) void this.startSpill();
      else await this.makeRoom();
      this.emptyQueue();
    }
  }

  async releaseMemory(): Promise<void> {
    while (this.spilling || this.buffer.fullness > 0) await (this.spilling ?? this.startSpill());
    this.buffer.shrink();
  }

  async close(): Promise<void> {
    this.emptyQueue();
    await this.drain();
    await this.spilling;
    // Even a map that emits nothing leaves a file, with an empty segment for each reducer.
    const { spills } = this.context;
    if (this.buffer.fullness > 0 || spills.count === 0) await this.spill(this.buffer.seal());
    await spills.finish();
    this.onClosed();
  }

  private serialise(key: unknown, value: unknown): void {
    const { queue, codecs } = this;
    const out = queue.startRecord();
    codecs.key.write(key, out);
    const keyEnd = out.length;
    codecs.value.write(value, out);
    queue.endRecord(keyEnd);
    queue.endsWithObject = typeof value === 'object' && value !== null;
  }

  /** Moves as many records to the buffer as it can without waiting. `drain` moves the rest. */
  private emptyQueue(): void {
    const { queue, shortPairs, buffer } = this;
    const fullnessLimit = this.spilling ? Infinity : this.spillFraction;
    this.outputBytes.increment(queue.takeByteCount() + (shortPairs?.takeByteCount() ?? 0));
    if (shortPairs) buffer.addShortPairs?.(shortPairs, fullnessLimit);
    if (!queue.isLarge) buffer.addFrom(queue, fullnessLimit);
    this.isFull = queue.length > 0 || Boolean(shortPairs?.length) || this.isSpillDue();
  }

  private isSpillDue(): boolean {
    return this.buffer.fullness >= this.spillFraction && !this.spilling;
  }

  /** Starts or awaits one spill, to make room for the first record of the queue. */
  private makeRoom(): Promise<void> {
    if (this.spilling) return this.spilling;
    if (this.queue.isLarge) return this.track(this.spillQueue());
    if (this.buffer.fullness > 0) return this.startSpill();
    // A record larger than the whole buffer makes a spill of its own.
    const alone = new SortBuffer(new Arena(this.queue.headBytes));
    alone.addFrom(this.queue);
    return this.track(this.spill(alone.seal()));
  }

  /** Spills a very long record straight from the queue, whose memory is then freed. */
  private spillQueue(): Promise<void> {
    const { words, bounds, length } = this.queue;
    this.queue = new RecordQueue(this.buffer.sizeBytes);
    const arena = new Arena(words.byteLength, words);
    const records = { arena, entries: bounds.slice(0, length) };
    return this.context.spills.writeUncombined(sortedPartitions(records, this.context));
  }

  private async spill(records: SealedRecords): Promise<void> {
    await this.context.spills.write(sortedPartitions(records, this.context));
    records.release();
  }

  private startSpill(): Promise<void> {
    return this.track(this.spill(this.buffer.seal()));
  }

  private track(spill: Promise<void>): Promise<void> {
    this.spilling = spill;
    spill.then(
      () => (this.spilling = undefined),
      () => undefined,
    );
    return spill;
  }
}

/** Adds what a codec would write for a `Uint8Array` with the bytes of `slice`. */
type SliceWriter = (slice: ByteSlice, out: ByteWriter) => void;

function sliceWriter(codec: Codec<unknown>): SliceWriter {
  const { writeHeader } = framingOf(codec);
  if (!writeHeader)
    return ({ bytes, start, end }, out) => codec.write(cloneBytes(bytes, start, end), out);
  return ({ view, start, end }, out) => {
    writeHeader(end - start, out);
    out.writeWords(view, start, end);
  };
}
