import { HowdahError } from '@howdah/contracts';
import { ByteWriter, type Codec } from '@howdah/io';
import { cloneBytes } from '@howdah/io/framework';
import type { Collector } from '@howdah/job-api';
import type { Job } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import type { IFileWriter } from '../sort/ifile.js';
import type { RecordCursor } from '../sort/records.js';
import type { KeyGroups } from '../sort/sorter.js';
import { Emitter } from './emitter.js';
import { mayPassLoneValues, RepeatedKeyGroups } from './fast/lone-values.js';
import { reduceEachKey, type Keys } from './reduce-task.js';
import type { Task } from './task.js';

/** Runs a combiner over sorted records, as if it were a reducer, and appends what it emits to `writer`. */
export async function runCombiner(
  task: Task,
  combine: Job['reduce'],
  records: RecordCursor,
  writer: IFileWriter,
): Promise<void> {
  const { job, reporter, sorter } = task;
  const codecs = job.mapOutputCodecs;
  // Only equal keys may be combined. The job's `group` applies to reduce alone.
  const context = { codecs, grouping: codecs.key.order, progress: reporter };
  const emitted = new ByteWriter();
  const groups = mayPassLoneValues(task)
    ? new RepeatedKeyGroups(records, context, writer, emitted)
    : sorter.group(records, context);
  if (!groups.hasNextKey()) return;
  const keys = new CombinerKeys(groups, codecs.key, typeof combine !== 'function');
  const emitter = new Emitter(
    new CombinerOutput(writer, keys, codecs.value, emitted),
    reporter.frameworkCounter('COMBINE_OUTPUT_RECORDS'),
  );
  do {
    await reduceEachKey(task, 'combine', combine, keys, emitter);
    if (writer.isFull) await writer.drain();
  } while (typeof combine === 'function' && groups.hasNextKey());
  reporter.count('COMBINE_INPUT_RECORDS', groups.valueCount);
}

/**
 * Gives a combiner its keys, and checks that it emits only those, in the same order. The records are
 * already partitioned and sorted, so any other key would be in the wrong place.
 */
class CombinerKeys implements Keys {
  /** The keys that a runner has read, serialised. It may still emit those from `firstAllowed` on. */
  private readonly readAhead: Uint8Array[] = [];
  private firstAllowed = 0;

  constructor(
    private readonly groups: KeyGroups,
    private readonly codec: Codec<unknown>,
    /** A runner, such as a Streaming script, may read many keys before it emits the first. */
    private readonly isRunner: boolean,
  ) {}

  get keyCount(): number {
    return this.groups.keyCount;
  }

  nextKey(): boolean {
    const hasKey = this.groups.nextKey();
    if (hasKey && this.isRunner) this.rememberKey();
    return hasKey;
  }

  key(): unknown {
    return this.groups.key();
  }

  values(): Iterable<unknown> {
    return this.groups.values();
  }

  /**
   * Serialises an emitted key into `record`, which must be empty.
   * @throws `BAD_RECORD` if the combiner may not emit that key now.
   */
  writeEmitted(key: unknown, record: ByteWriter): void {
    this.codec.write(key, record);
    if (this.allows(record.bytes, record.length)) return;
    const problem = `It emitted the key ${show(key)}, but a combiner must keep the keys that it is given.`;
    throw new HowdahError('BAD_RECORD', `${problem} Change keys in map or in reduce.`);
  }

  private rememberKey(): void {
    if (2 * this.firstAllowed > this.readAhead.length) {
      this.readAhead.splice(0, this.firstAllowed);
      this.firstAllowed = 0;
    }
    const { bytes, length } = this.groups.keyBytes;
    this.readAhead.push(cloneBytes(bytes, 0, length));
  }

  private allows(key: Uint8Array, length: number): boolean {
    const { order } = this.codec;
    for (let given; (given = this.readAhead[this.firstAllowed]); this.firstAllowed++) {
      if (order.compare(key, 0, length, given, 0, given.length) === 0) return true;
    }
    const current = this.groups.keyBytes;
    return order.compare(key, 0, length, current.bytes, 0, current.length) === 0;
  }
}

class CombinerOutput implements Collector {
  constructor(
    private readonly writer: IFileWriter,
    private readonly keys: CombinerKeys,
    private readonly valueCodec: Codec<unknown>,
    /** Takes each key and value as it is serialised. */
    private readonly record: ByteWriter,
  ) {}

  get isFull(): boolean {
    return this.writer.isFull;
  }

  collect(key: unknown, value: unknown): void {
    const { record } = this;
    record.length = 0;
    this.keys.writeEmitted(key, record);
    const keyLength = record.length;
    this.valueCodec.write(value, record);
    this.writer.append(record.view, 0, keyLength, record.length);
  }

  drain(): Promise<void> {
    return this.writer.drain();
  }
}
