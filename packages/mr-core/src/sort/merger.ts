import type { MergeKind } from '@howdah/contracts';
import { ByteWriter } from '@howdah/io';
import type { ScratchWriter } from '../launcher/scratch.js';
import type { Task } from '../task/task.js';
import { CompressedReader, CompressedWriter } from './compressed-ifile.js';
import { IFileWriter, type Extent } from './ifile.js';
import type { RecordCursor, SegmentCursor } from './records.js';

/** A sorted run of records: in memory, or in a scratch file. With `ownsFile`, it is all of that file. */
export type Segment =
  | { readonly bytes: Uint8Array; readonly sizeBytes: number }
  | (Extent & { readonly file: string; readonly ownsFile: boolean });

/** How many segments to merge first, so that every later pass takes a full `factor`. */
export function passFactor(segmentCount: number, factor: number): number {
  const remainder = (segmentCount - 1) % (factor - 1);
  return remainder === 0 ? factor : remainder + 1;
}

/** Merges the segments of one attempt, on either side of the shuffle. */
export class Merger {
  private fileCount = 0;

  constructor(private readonly task: Task) {}

  /** The records of all `segments` in order, read as they are needed. */
  open(segments: readonly Segment[]): SegmentCursor {
    const { scratch, sorter, order, compression } = this.task;
    const cursors = segments.map((segment) => {
      const stored =
        'bytes' in segment ? segment.bytes : { ...segment, file: scratch.open(segment.file) };
      return compression ? new CompressedReader(stored, compression) : sorter.read(stored);
    });
    return sorter.merge(cursors, order);
  }

  /** Writes `records` as the next segment of `writer`. With `combine`, the job's combiner runs, if it has one. */
  async writeSegment(
    records: RecordCursor,
    writer: IFileWriter,
    { combine }: { combine: boolean },
  ): Promise<Extent> {
    const { combiner } = this.task;
    if (combine && combiner) await combiner(records, writer);
    else await this.copyRecords(records, writer);
    const extent = writer.endSegment();
    if (writer.isFull) await writer.drain();
    return extent;
  }

  /** Creates a scratch file, lets `fill` write its segments, and counts their records as spilled. */
  async writeFile<T>(name: string, fill: (writer: IFileWriter) => Promise<T>): Promise<T> {
    const { scratch, reporter } = this.task;
    const writer = this.writerTo(await scratch.create(name));
    const result = await fill(writer);
    await writer.close();
    reporter.count('SPILLED_RECORDS', writer.records);
    return result;
  }

  /** Merges `segments` into one new file, and discards them. */
  async mergeToDisk(segments: readonly Segment[], kind: MergeKind): Promise<Segment> {
    const file = `merge${this.fileCount++}.out`;
    const extent = await this.writeFile(file, (writer) =>
      this.writeSegment(this.open(segments), writer, { combine: kind === 'memory-to-disk' }),
    );
    await this.discard(segments);
    this.reportMerge(kind, segments.length, extent.sizeBytes);
    return { ...extent, file, ownsFile: true };
  }

  /** Merges `segments` into one new array. */
  async mergeToMemory(segments: readonly Segment[]): Promise<Segment> {
    const memory = new ByteWriter(totalSize(segments));
    const writer = this.writerTo({
      write: async (data) => memory.writeBytes(data),
      close: async () => undefined,
    });
    await this.writeSegment(this.open(segments), writer, { combine: false });
    await writer.close();
    this.reportMerge('memory-to-memory', segments.length, memory.length);
    return { bytes: memory.written(), sizeBytes: memory.length };
  }

  /** Merges the smallest files until at most `io.sort.factor` are left, for one last merge. */
  async mergeDown(segments: readonly Segment[], kind: MergeKind): Promise<Segment[]> {
    const { mergeFactor } = this.task.settings;
    const left = [...segments];
    while (left.length > mergeFactor) {
      const smallest = takeSmallest(left, passFactor(left.length, mergeFactor));
      left.push(await this.mergeToDisk(smallest, kind));
    }
    return left;
  }

  /** Removes the files that hold nothing but one of `segments`. */
  async discard(segments: readonly Segment[]): Promise<void> {
    for (const segment of segments) {
      if ('file' in segment && segment.ownsFile) await this.task.scratch.delete(segment.file);
    }
  }

  /** Adds a merge to the event stream. */
  reportMerge(kind: MergeKind, segments: number, sizeBytes: number): void {
    this.task.reporter.report({ type: 'segments.merged', kind, segments, sizeBytes });
  }

  private async copyRecords(records: RecordCursor, writer: IFileWriter): Promise<void> {
    while (records.next()) {
      for (let copy = 0; copy < records.copies; copy++) {
        writer.append(records.view, records.keyStart, records.keyEnd, records.valueEnd);
        if (!writer.isFull) continue;
        await writer.drain();
        this.task.reporter.progress();
      }
      if (!this.task.compression) records.copyRunTo?.(writer);
    }
  }

  private writerTo(file: ScratchWriter): IFileWriter {
    const { compression } = this.task;
    return compression ? new CompressedWriter(file, compression) : new IFileWriter(file);
  }
}

/** Removes the `count` smallest from `segments`, and returns them. */
export function takeSmallest(segments: Segment[], count: number): Segment[] {
  return segments.sort((a, b) => a.sizeBytes - b.sizeBytes).splice(0, count);
}

/** The bytes in all of `segments`. */
export function totalSize(segments: readonly Segment[]): number {
  return segments.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
}
