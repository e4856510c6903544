import { required } from '@howdah/contracts';
import { ByteWriter } from '@howdah/io';
import { compareRecords, RecordCursor, type SerialisedRecord } from '../records.js';
import { USUAL_SPILL_FRACTION, type CollectorContext, type MapOutputCollector } from '../sorter.js';

/** What the object that describes one record costs, at most. It counts as part of the buffer. */
const INDEX_BYTES_PER_RECORD = 96;
/** Those objects are on the JavaScript heap, which has its own limit, however large the buffer is. */
const MAX_RECORDS = 256 * 1024;

/**
 * A map's sort and spill, as a textbook describes them. The map waits during each spill.
 *
 * ```text
 * collect: serialise, partition -> buffer
 * spill:   buffer -> sort each partition -> combine -> spill file
 * close:   last spill, then merge all spills -> the map's output
 * ```
 */
export class PlainCollector implements MapOutputCollector {
  /** The keys and values, in the order in which they were emitted. */
  private buffer: ByteWriter;
  /** For each reducer, where its records are in the buffer. A sort moves these, and not the bytes. */
  private readonly partitions: SerialisedRecord[][];
  private recordCount = 0;

  constructor(private readonly context: CollectorContext) {
    this.buffer = new ByteWriter(context.bufferBytes);
    this.partitions = Array.from({ length: context.partitionCount }, () => []);
  }

  collect(key: unknown, value: unknown): void {
    const { buffer } = this;
    const { codecs, partitioner, outputBytes } = this.context;
    const keyStart = buffer.length;
    codecs.key.write(key, buffer);
    const keyEnd = buffer.length;
    codecs.value.write(value, buffer);
    const { bytes, view, length: valueEnd } = buffer;

    const partition = this.partitions[partitioner(bytes, keyStart, keyEnd)];
    required(partition, "a key's partition").push({ bytes, view, keyStart, keyEnd, valueEnd });
    this.recordCount++;
    outputBytes.increment(valueEnd - keyStart);
  }

  /** Whether the buffer has reached the spill threshold. The map then awaits `drain()`. */
  get isFull(): boolean {
    const { bufferBytes, spillFraction = USUAL_SPILL_FRACTION } = this.context;
    const usedBytes = this.buffer.length + this.recordCount * INDEX_BYTES_PER_RECORD;
    return usedBytes >= bufferBytes * spillFraction || this.recordCount >= MAX_RECORDS;
  }

  drain(): Promise<void> {
    return this.sortAndSpill();
  }

  async close(): Promise<void> {
    const { spills } = this.context;
    // Even a map that emits nothing leaves a file, with an empty segment for each reducer.
    if (this.recordCount > 0 || spills.count === 0) await this.sortAndSpill();
    await spills.finish();
  }

  private async sortAndSpill(): Promise<void> {
    const { order, spills, bufferBytes } = this.context;
    for (const records of this.partitions) records.sort((a, b) => compareRecords(order, a, b));
    await spills.write(this.partitions.map((records) => new ArrayCursor(records)));

    for (const records of this.partitions) records.length = 0;
    this.recordCount = 0;
    this.buffer.length = 0;
    // A record that did not fit has made the buffer grow.
    if (this.buffer.bytes.length > bufferBytes) this.buffer = new ByteWriter(bufferBytes);
  }
}

class ArrayCursor extends RecordCursor {
  private index = 0;

  constructor(private readonly records: readonly SerialisedRecord[]) {
    super();
  }

  next(): boolean {
    const record = this.records[this.index++];
    if (record) this.setRecord(record);
    return record !== undefined;
  }
}
