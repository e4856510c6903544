import { cloneBytes, framingOf, type ByteSlice, type ByteWriter, type Codec } from '@howdah/io';
import type { Counter } from '../counters.js';
import type { RecordWriter } from '@howdah/job-api';
import type { PairCodecs } from '../job/job.js';
import type { Task } from '../task/task.js';
import { Arena } from './arena.js';
import { RecordQueue } from './record-queue.js';
import { SortBuffer } from './sort-buffer.js';
import { Spills } from './spills.js';

/**
 * Where a map's pairs go when the job has reducers.
 *
 * ```text
 * map -> queue -> [ being spilled | being filled ] -> partition, sort, combine -> spills -> merge
 * ```
 *
 * A spill starts when the buffer is 80% full. The map goes on into the rest while the spill waits
 * for the disk, and stops only if that fills up too.
 */
export class MapOutputBuffer implements RecordWriter {
  private readonly spills: Spills;
  private readonly codecs: PairCodecs;
  private readonly spillFraction: number;
  private readonly outputBytes: Counter;
  private queue: RecordQueue;
  private readonly writeKeyBytes: SliceWriter;
  private readonly writeValueBytes: SliceWriter;
  /** The spill under way. One that has failed stays here, for `drain` or `close` to throw. */
  private spilling?: Promise<void> = undefined;

  isFull = false;

  /** @param buffer - It must be empty, and is again once this has closed. */
  constructor(
    task: Task,
    private readonly buffer: SortBuffer,
  ) {
    this.spills = new Spills(task);
    this.codecs = task.job.mapOutputCodecs;
    this.queue = new RecordQueue(buffer.sizeBytes);
    this.writeKeyBytes = sliceWriter(this.codecs.key);
    this.writeValueBytes = sliceWriter(this.codecs.value);
    this.spillFraction = task.settings.spillFraction;
    this.outputBytes = task.reporter.frameworkCounter('MAP_OUTPUT_BYTES');
  }

  collect(key: unknown, value: unknown): void {
    const { queue, codecs } = this;
    const out = queue.startRecord();
    codecs.key.write(key, out);
    const keyEnd = out.length;
    codecs.value.write(value, out);
    if (queue.endRecord(keyEnd)) this.emptyQueue();
  }

  collectBytes(key: ByteSlice, value: ByteSlice): void {
    const { queue } = this;
    const out = queue.startRecord();
    this.writeKeyBytes(key, out);
    const keyEnd = out.length;
    this.writeValueBytes(value, out);
    if (queue.endRecord(keyEnd)) this.emptyQueue();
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
    if (this.buffer.fullness > 0 || this.spills.count === 0)
      await this.spills.write(this.buffer.seal());
    await this.spills.finish();
  }

  /** Goes as far as it can without waiting, and leaves the rest to `drain`. */
  private emptyQueue(): void {
    const { queue } = this;
    this.outputBytes.increment(queue.takeByteCount());
    if (!queue.isLarge) this.buffer.addFrom(queue, this.spilling ? Infinity : this.spillFraction);
    this.isFull = queue.length > 0 || this.isSpillDue();
  }

  private isSpillDue(): boolean {
    return this.buffer.fullness >= this.spillFraction && !this.spilling;
  }

  /** Takes one step towards room for the head of the queue. */
  private makeRoom(): Promise<void> {
    if (this.spilling) return this.spilling;
    if (this.queue.isLarge) return this.track(this.spillQueue());
    if (this.buffer.fullness > 0) return this.startSpill();
    // A record larger than the whole buffer makes a spill of its own.
    const alone = new SortBuffer(new Arena(this.queue.headBytes));
    alone.addFrom(this.queue);
    return this.track(this.spills.write(alone.seal()));
  }

  /** Spills a very long record from where it lies, and lets go of that memory. */
  private spillQueue(): Promise<void> {
    const { words, bounds, length } = this.queue;
    this.queue = new RecordQueue(this.buffer.sizeBytes);
    const arena = new Arena(words.byteLength, words);
    return this.spills.writeUncombined({ arena, entries: bounds.slice(0, length), release() {} });
  }

  private startSpill(): Promise<void> {
    return this.track(this.spills.write(this.buffer.seal()));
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
