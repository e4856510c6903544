import { ByteWriter } from '@howdah/io';
import type { Counter } from '../counters.js';
import type { RecordWriter } from '../formats/output-format.js';
import type { PairCodecs } from '../job/job.js';
import type { Task } from '../task/task.js';
import { Arena } from './arena.js';
import { SortBuffer } from './sort-buffer.js';
import { Spills } from './spills.js';

/**
 * Where a map's pairs go when the job has reducers.
 *
 * ```text
 * map -> [ being spilled | being filled ] -> partition, sort, combine -> spill 0, 1, ... -> merge
 * ```
 *
 * A spill starts when the buffer is 80% full. The map goes on into the rest while the spill waits
 * for the disk, and stops only if that fills up too.
 */
export class MapOutputBuffer implements RecordWriter {
  private readonly buffer: SortBuffer;
  private readonly spills: Spills;
  private readonly codecs: PairCodecs;
  private readonly spillFraction: number;
  private readonly outputBytes: Counter;
  /** The last pair, serialised. */
  private readonly record = new ByteWriter();
  private keyLength = 0;
  /** Whether the last pair still waits for room. */
  private hasOverflowed = false;
  /** The spill under way. One that has failed stays here, for `drain` or `close` to throw. */
  private spilling?: Promise<void>;

  isFull = false;

  constructor(task: Task, arena: Arena) {
    this.buffer = new SortBuffer(arena);
    this.spills = new Spills(task);
    this.codecs = task.job.mapOutputCodecs;
    this.spillFraction = task.settings.spillFraction;
    this.outputBytes = task.reporter.frameworkCounter('MAP_OUTPUT_BYTES');
  }

  collect(key: unknown, value: unknown): void {
    const { record, codecs } = this;
    record.length = 0;
    codecs.key.write(key, record);
    this.keyLength = record.length;
    codecs.value.write(value, record);
    this.outputBytes.increment(record.length);
    this.hasOverflowed = !this.addTo(this.buffer);
    this.isFull = this.hasOverflowed || this.isSpillDue();
  }

  async drain(): Promise<void> {
    if (this.hasOverflowed) await this.makeRoom();
    if (this.isSpillDue()) this.startSpill();
    this.isFull = false;
  }

  async close(): Promise<void> {
    await this.spilling;
    // Even a map that emits nothing leaves a file, with an empty segment for each reducer.
    if (this.buffer.fullness > 0 || this.spills.count === 0)
      await this.spills.write(this.buffer.seal());
    await this.spills.finish();
  }

  private addTo(buffer: SortBuffer): boolean {
    return buffer.add(this.record.bytes, this.keyLength, this.record.length);
  }

  private isSpillDue(): boolean {
    return this.buffer.fullness >= this.spillFraction && !this.spilling;
  }

  private async makeRoom(): Promise<void> {
    await this.spilling;
    if (this.addTo(this.buffer)) return;
    if (this.buffer.fullness > 0) await this.spills.write(this.buffer.seal());
    if (this.addTo(this.buffer)) return;
    // A record larger than the whole buffer makes a spill of its own.
    const alone = new SortBuffer(new Arena(Arena.entrySize(this.record.length)));
    this.addTo(alone);
    await this.spills.write(alone.seal());
  }

  private startSpill(): void {
    this.spilling = this.spills.write(this.buffer.seal());
    this.spilling.then(
      () => (this.spilling = undefined),
      () => undefined,
    );
  }
}
