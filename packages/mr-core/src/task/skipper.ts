import type { RecordRange, Skipping } from '@howdah/contracts';
import { Counter } from '../counters.js';
import { textOutput, type Collector, type RecordWriter } from '@howdah/job-api';
import { autoCodecs } from '../job/job.js';
import { PartFailure } from './blame.js';
import { Emitter } from './emitter.js';
import type { TaskFiles } from './task-files.js';
import type { Task } from './task.js';

/** How many records are announced at once, where no attempt has died. */
const STRIDE = 256;

const nowhere: Collector = {
  collect: () => undefined,
  isFull: false,
  drain: async () => undefined,
};

/**
 * Skipping mode, from inside an attempt. A record may crash the process, so the tracker is told
 * which ones are next before they are touched. The JobTracker then narrows the blame, attempt by
 * attempt, until it can leave the bad ones out. They are kept under `_logs/skip` in the output.
 */
export class Skipper {
  private skipped?: RecordWriter;
  private keptRecords = 0;

  constructor(
    private readonly task: Task,
    private readonly skipping: Skipping,
    private readonly files: TaskFiles,
  ) {}

  /** Whether record number `index` is to be left out. */
  isBad(index: number): boolean {
    return this.skipping.bad.some((range) => holds(range, index));
  }

  /** How many of the first `count` records are left out. */
  badAmong(count: number): number {
    return this.skipping.bad.reduce(
      (sum, { start, end }) => sum + Math.max(0, Math.min(end, count) - start),
      0,
    );
  }

  /**
   * Makes a pass range by range only to find bad records, and drops what it emits. A runner needs
   * that first: started afresh for each range, `wc -l` would print a count for each.
   */
  rehearse(pass: (emitter: Emitter) => Promise<void>): Promise<void> {
    return this.task.reporter.uncounted(() =>
      pass(new Emitter(nowhere, new Counter(), () => nowhere)),
    );
  }

  /** Announces some records from `start` on, has `work` do them, and returns where it stopped. */
  async announce(
    start: number,
    limit: number,
    work: (range: RecordRange) => Promise<void>,
  ): Promise<number> {
    const { bad, suspect } = this.skipping;
    const { umbilical, spec } = this.task;
    const later = [...bad, ...suspect].map((range) => range.start).filter((next) => next > start);
    const stride = suspect.some((range) => holds(range, start)) ? 1 : STRIDE;
    const range = { start, end: Math.min(start + stride, limit, ...later) };
    await umbilical.reportNextRecordRange(range);
    try {
      await work(range);
    } catch (error) {
      // A full disk or a failing combiner is no fault of these records.
      if (!(error instanceof PartFailure && error.part === spec.type)) await this.absolve();
      throw error;
    }
    return range.end;
  }

  /** Says that no record is to blame for what happens from now on. */
  absolve(): Promise<void> {
    return this.task.umbilical.reportNextRecordRange(undefined);
  }

  /** Keeps a record that was left out. */
  async keep(key: unknown, value: unknown): Promise<void> {
    const { job, spec } = this.task;
    const codecs = spec.type === 'map' ? autoCodecs : job.mapOutputCodecs;
    this.skipped ??= await this.files.open(textOutput, codecs, '_logs/skip/part');
    this.skipped.collect(key, value);
    this.keptRecords++;
    if (this.skipped.isFull) await this.skipped.drain();
  }

  /** Ends the file of skipped records, and counts them. */
  async close(): Promise<void> {
    const { reporter, spec } = this.task;
    await this.skipped?.close();
    reporter.count(
      spec.type === 'map' ? 'MAP_SKIPPED_RECORDS' : 'REDUCE_SKIPPED_RECORDS',
      this.keptRecords,
    );
  }
}

function holds({ start, end }: RecordRange, index: number): boolean {
  return start <= index && index < end;
}
