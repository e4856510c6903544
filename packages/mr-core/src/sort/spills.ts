import { required } from '@howdah/contracts';
import type { Task } from '../task/task.js';
import type { Extent } from './ifile.js';
import { DATA_FILE, writeIndex } from './map-output-file.js';
import { Merger, type Segment } from './merger.js';
import type { RecordCursor } from './records.js';
import type { SpillWriter } from './sorter.js';

/** A spill file, with one segment for each reducer. */
interface Spill {
  readonly file: string;
  readonly extents: readonly Extent[];
}

/**
 * The files into which a map's buffer is emptied, and their merge into the map's output.
 *
 * ```text
 *              reducer 0   reducer 1   reducer 2
 * spill0.out  | a c f     | b e       | d g     |
 * spill1.out  | a h       | e         | d       |
 * file.out    | a a c f h | b e e     | d d g   |
 * ```
 */
export class Spills implements SpillWriter {
  private readonly spills: Spill[] = [];
  private readonly merger: Merger;
  private hasLargeRecord = false;

  constructor(private readonly task: Task) {
    this.merger = new Merger(task);
  }

  get count(): number {
    return this.spills.length;
  }

  write(partitions: Iterable<RecordCursor>): Promise<void> {
    return this.writeSpill(partitions, { combine: true });
  }

  writeUncombined(partitions: Iterable<RecordCursor>): Promise<void> {
    this.hasLargeRecord = true;
    return this.writeSpill(partitions, { combine: false });
  }

  async finish(): Promise<void> {
    const { scratch, reporter } = this.task;
    const only = this.spills.length === 1 ? this.spills[0] : undefined;
    if (only) await scratch.rename(only.file, DATA_FILE);
    const extents = only?.extents ?? (await this.merge());
    await writeIndex(scratch, extents);
    const sizeBytes = extents.reduce((sum, extent) => sum + extent.sizeBytes, 0);
    reporter.count('MAP_OUTPUT_MATERIALIZED_BYTES', sizeBytes);
  }

  private writeSpill(
    partitions: Iterable<RecordCursor>,
    options: { combine: boolean },
  ): Promise<void> {
    const { merger, spills, task } = this;
    const spill = spills.length;
    const file = `spill${spill}.out`;
    return merger.writeFile(file, async (writer) => {
      const extents: Extent[] = [];
      for (const records of partitions)
        extents.push(await merger.writeSegment(records, writer, options));
      spills.push({ file, extents });
      const { records, sizeBytes } = writer;
      task.reporter.report({ type: 'map.spilled', spill, records, sizeBytes });
    });
  }

  /** Merges the spills into the data file, one partition after another. */
  private merge(): Promise<Extent[]> {
    const { merger, spills, task } = this;
    const combine = spills.length >= task.settings.minSpillsForCombine && !this.hasLargeRecord;
    return merger.writeFile(DATA_FILE, async (writer) => {
      const merged: Extent[] = [];
      for (let partition = 0; partition < task.local.reduces; partition++) {
        const segments = await merger.mergeDown(this.segmentsOf(partition), 'spills');
        merged.push(await merger.writeSegment(merger.open(segments), writer, { combine }));
        await merger.discard(segments);
      }
      merger.reportMerge('spills', spills.length, writer.sizeBytes);
      return merged;
    });
  }

  private segmentsOf(partition: number): Segment[] {
    return this.spills.map(({ file, extents }) => ({
      ...required(extents[partition], "a partition's segment of a spill"),
      file,
      ownsFile: false,
    }));
  }
}
