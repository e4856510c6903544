import { HowdahError } from '@howdah/contracts';
import { ByteWriter } from '@howdah/io';
import type { Collector } from '../formats/output-format.js';
import type { Reducer } from '../job/definition.js';
import type { PairCodecs } from '../job/job.js';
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
  combine: Reducer<unknown, unknown, unknown, unknown>,
  records: RecordCursor,
  writer: IFileWriter,
): Promise<void> {
  const { job, reporter } = task;
  const groups = new KeyGroups(records, job.mapOutputCodecs, reporter);
  const out = new CombinerOutput(writer, job.mapOutputCodecs, groups.keyBytes);
  const emitter = new Emitter(out, reporter.frameworkCounter('COMBINE_OUTPUT_RECORDS'));
  await reduceEachKey(task, 'combine', combine, groups, emitter);
  reporter.count('COMBINE_INPUT_RECORDS', groups.valueCount);
}

class CombinerOutput implements Collector {
  private readonly record = new ByteWriter();

  constructor(
    private readonly writer: IFileWriter,
    private readonly codecs: PairCodecs,
    private readonly givenKey: ByteWriter,
  ) {}

  get isFull(): boolean {
    return this.writer.isFull;
  }

  collect(key: unknown, value: unknown): void {
    const { record, codecs, givenKey } = this;
    record.length = 0;
    codecs.key.write(key, record);
    const keyLength = record.length;
    // The records are already partitioned and sorted. Another key would be in the wrong place.
    if (codecs.key.order.compare(record.bytes, 0, keyLength, givenKey.bytes, 0, givenKey.length)) {
      const problem = `It emitted the key ${show(key)}, but a combiner must keep the key that it is given.`;
      throw new HowdahError('BAD_RECORD', `${problem} Change keys in map or in reduce.`);
    }
    codecs.value.write(value, record);
    this.writer.append(record.bytes, 0, keyLength, record.length);
  }

  drain(): Promise<void> {
    return this.writer.drain();
  }
}
