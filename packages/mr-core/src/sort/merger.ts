import type { MergeKind } from '@howdah/contracts';
import { ByteWriter } from '@howdah/io';
import type { ScratchWriter } from '../launcher/scratch.js';
import { combineInto } from '../task/combiner.js';
import type { Task } from '../task/task.js';
import { CompressedReader, CompressedWriter } from './compressed-ifile.js';
import type { RecordCursor } from './cursor.js';
import { IFileReader, IFileWriter, type Extent } from './ifile.js';
import { MergeCursor } from './merge-cursor.js';

/** A sorted run of records: in memory, or in a scratch file that it may have to itself. */
export type Segment =
  | { readonly bytes: Uint8Array; readonly sizeBytes: number }
  | (Extent & { readonly file: string; readonly ownsFile: boolean });

/** How many segments to merge first, so that every later pass takes a full `factor`. */
export function passFactor(segmentCount: number, factor: number): number {
  const spare = (segmentCount - 1) % (factor - 1);
  return spare === 0 ? factor : spare + 1;
}

/** Merges the segments of one attempt, on either side of the shuffle. */
export class Merger {
  private fileCount = 0;

  constructor(private readonly task: Task) {}

  /** The records of all `segments` in order, read as they are needed. */
  open(segments: readonly Segment[]): MergeCursor {
    const { scratch, order, compression } = this.task;
    const cursors = segments.map((segment) => {
      const stored =
        'bytes' in segment
          ? IFileReader.ofBytes(segment.bytes)
          : IFileReader.ofFile(scratch.open(segment.file), segment);
      return compression ? new CompressedReader(stored, compression) : stored;
    });
    return new MergeCursor(cursors, order);
  }

  /** Writes `records` as the next segment of `writer`, through the combiner if asked and able. */
  async write(records: RecordCursor, writer: IFileWriter, combine: boolean): Promise<Extent> {
    const { job, reporter } = this.task;
    if (combine && job.combine) {
      await combineInto(this.task, job.combine, records, writer);
    } else {
      while (!appendUntilFull(records, writer)) {
        await writer.drain();
        reporter.progress();
      }
    }
    const extent = writer.endSegment();
    if (writer.isFull) await writer.drain();
    return extent;
  }

  /** Makes a scratch file, has `fill` write its segments, and counts them as spilled. */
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
      this.write(this.open(segments), writer, kind === 'memory-to-disk'),
    );
    await this.discard(segments);
    this.reportMerge(kind, segments.length, extent.sizeBytes);
    return { ...extent, file, ownsFile: true };
  }

  /** Merges `segments` into one new array. */
  async mergeToMemory(segments: readonly Segment[]): Promise<Segment> {
    const room = new ByteWriter(totalSize(segments));
    const writer = this.writerTo({
      write: async (data) => room.writeBytes(data),
      close: async () => undefined,
    });
    await this.write(this.open(segments), writer, false);
    await writer.close();
    this.reportMerge('memory-to-memory', segments.length, room.length);
    return { bytes: room.written(), sizeBytes: room.length };
  }

  /** Merges the smallest files until no more are left than may be open at once. */
  async mergeDown(segments: readonly Segment[], kind: MergeKind): Promise<Segment[]> {
    const { mergeFactor } = this.task.settings;
    const left = [...segments];
    while (left.length > mergeFactor) {
      const smallest = takeSmallest(left, passFactor(left.length, mergeFactor));
      left.push(await this.mergeToDisk(smallest, kind));
    }
    return left;
  }

  /** Removes the files that `segments` have to themselves. */
  async discard(segments: readonly Segment[]): Promise<void> {
    for (const segment of segments) {
      if ('file' in segment && segment.ownsFile) await this.task.scratch.delete(segment.file);
    }
  }

  /** Adds a merge to the event stream. */
  reportMerge(kind: MergeKind, segments: number, sizeBytes: number): void {
    this.task.reporter.report({ type: 'segments.merged', kind, segments, sizeBytes });
  }

  private writerTo(file: ScratchWriter): IFileWriter {
    const { compression } = this.task;
    return compression ? new CompressedWriter(file, compression) : new IFileWriter(file);
  }
}

/** Tells whether it came to the end of `records`. If not, it goes on from there the next time. */
function appendUntilFull(records: RecordCursor, writer: IFileWriter): boolean {
  while (!writer.isFull) {
    if (records.copies === 0 && !records.next()) return true;
    writer.append(records.view, records.keyStart, records.keyEnd, records.valueEnd);
    records.copies--;
  }
  return false;
}

/** Removes the `count` smallest from `segments`, and returns them. */
export function takeSmallest(segments: Segment[], count: number): Segment[] {
  return segments.sort((a, b) => a.sizeBytes - b.sizeBytes).splice(0, count);
}

/** The bytes in all of `segments`. */
export function totalSize(segments: readonly Segment[]): number {
  return segments.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
}
