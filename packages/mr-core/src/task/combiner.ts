import { HowdahError } from '@howdah/contracts';
import { ByteWriter, cloneBytes } from '@howdah/io';
import type { Collector } from '@howdah/job-api';
import type { Job, PairCodecs } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import type { RecordCursor } from '../sort/cursor.js';
import type { IFileWriter } from '../sort/ifile.js';
import { KeyGroups } from '../sort/key-groups.js';
import { Emitter } from './emitter.js';
import { reduceEachKey } from './reduce-loop.js';
import type { Task } from './task.js';

/** Runs a combiner over sorted records, and writes what it emits. */
export async function combineInto(
  task: Task,
  combine: Job['reduce'],
  records: RecordCursor,
  writer: IFileWriter,
): Promise<void> {
  const { job, reporter } = task;
  const codecs = job.mapOutputCodecs;
  // Only keys that are the same may be combined, whatever the job's `group` says of reduce.
  const groups = new KeyGroups(records, codecs, codecs.key.order, reporter);
  if (!groups.hasNextKey()) return;
  const given = new GivenKeys(groups, codecs);
  const emitter = new Emitter(
    new CombinerOutput(writer, codecs, given),
    reporter.frameworkCounter('COMBINE_OUTPUT_RECORDS'),
  );
  await reduceEachKey(task, 'combine', combine, groups, emitter, () => given.remember());
  reporter.count('COMBINE_INPUT_RECORDS', groups.valueCount);
}

/** The keys that a combiner may emit: the current one, or for a runner any that it has not passed. */
class GivenKeys {
  private readonly earlier: Uint8Array[] = [];
  private passed = 0;

  constructor(
    private readonly groups: KeyGroups,
    private readonly codecs: PairCodecs,
  ) {}

  remember(): void {
    if (2 * this.passed > this.earlier.length) {
      this.earlier.splice(0, this.passed);
      this.passed = 0;
    }
    const current = this.groups.keyBytes;
    this.earlier.push(cloneBytes(current.bytes, 0, current.length));
  }

  /** Writes an emitted key to an empty `record`, if it is one of them. */
  write(key: unknown, record: ByteWriter): void {
    const { keyBytes, lastKey } = this.groups;
    // A string cannot have been changed, so the very one that was given needs no checking.
    if (key === lastKey && typeof key === 'string' && this.earlier.length === 0)
      return record.writeWords(keyBytes.view, 0, keyBytes.length);
    this.codecs.key.write(key, record);
    // The records are already partitioned and sorted. Another key would be in the wrong place.
    if (this.allows(record.bytes, record.length)) return;
    const problem = `It emitted the key ${show(key)}, but a combiner must keep the keys that it is given.`;
    throw new HowdahError('BAD_RECORD', `${problem} Change keys in map or in reduce.`);
  }

  private allows(key: Uint8Array, length: number): boolean {
    const { order } = this.codecs.key;
    for (; this.passed < this.earlier.length; this.passed++) {
      const given = this.earlier[this.passed]!;
      if (order.compare(key, 0, length, given, 0, given.length) === 0) return true;
    }
    const current = this.groups.keyBytes;
    return order.compare(key, 0, length, current.bytes, 0, current.length) === 0;
  }
}

class CombinerOutput implements Collector {
  private readonly record = new ByteWriter();

  constructor(
    private readonly writer: IFileWriter,
    private readonly codecs: PairCodecs,
    private readonly given: GivenKeys,
  ) {}

  get isFull(): boolean {
    return this.writer.isFull;
  }

  collect(key: unknown, value: unknown): void {
    const { record, codecs } = this;
    record.length = 0;
    this.given.write(key, record);
    const keyLength = record.length;
    codecs.value.write(value, record);
    this.writer.append(record.view, 0, keyLength, record.length);
  }

  drain(): Promise<void> {
    return this.writer.drain();
  }
}
