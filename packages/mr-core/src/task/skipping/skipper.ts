import type { RecordRange, Skipping } from '@howdah/contracts';
import { textOutput, type Collector, type RecordWriter } from '@howdah/job-api';
import { Counter, Counters } from '../../counters.js';
import { autoCodecs } from '../../job/job.js';
import { JobCodeError } from '../job-code-errors.js';
import { Emitter } from '../emitter.js';
import type { TaskFiles } from '../task-files.js';
import type { Task } from '../task.js';

/** How many records are reported as one range, where no attempt has failed yet. */
const RANGE_RECORDS = 256;

const discard: Collector = {
  collect: () => undefined,
  isFull: false,
  drain: async () => undefined,
};

/**
 * Skipping mode, from inside an attempt. A record may crash the process, so the tracker is told
 * which range of records is next before they are processed. With each failed attempt the JobTracker
 * narrows the range, until it can leave the bad records out. They are saved under `_logs/skip` in the output.
 */
export class Skipper {
  private skipped?: RecordWriter;
  private savedRecords = 0;

  constructor(
    private readonly task: Task,
    private readonly skipping: Skipping,
    private readonly files: TaskFiles,
  ) {}

  /** Whether record number `index` is to be left out. */
  isBad(index: number): boolean {
    return this.skipping.bad.some((range) => contains(range, index));
  }

  /** How many of the first `count` records are left out. */
  countBad(count: number): number {
    return this.skipping.bad.reduce(
      (sum, { start, end }) => sum + Math.max(0, Math.min(end, count) - start),
      0,
    );
  }

  /**
   * Runs `pass` only to find bad records, and discards its pairs and counters. A runner needs this
   * first, because its real run must be one run: started for each range, `wc -l` would print many counts.
   */
  async dryRun(pass: (emitter: Emitter) => Promise<void>): Promise<void> {
    const { reporter } = this.task;
    const { counters } = reporter;
    reporter.counters = new Counters(counters.limit);
    try {
      await pass(new Emitter(discard, new Counter(), () => discard));
    } finally {
      reporter.counters = counters;
    }
  }

  /** Reports a range from `start` on and below `limit`, runs `work` on it, and returns its end. */
  async runRange(
    start: number,
    limit: number,
    work: (range: RecordRange) => Promise<void>,
  ): Promise<number> {
    const { bad, suspect } = this.skipping;
    const { umbilical, spec } = this.task;
    const later = [...bad, ...suspect].map((range) => range.start).filter((next) => next > start);
    const length = suspect.some((range) => contains(range, start)) ? 1 : RANGE_RECORDS;
    const range = { start, end: Math.min(start + length, limit, ...later) };
    await umbilical.reportNextRecordRange(range);
    try {
      await work(range);
    } catch (error) {
      // A full disk or a failing combiner is not caused by these records.
      if (!(error instanceof JobCodeError && error.part === spec.type)) await this.clearRange();
      throw error;
    }
    return range.end;
  }

  /** Tells the tracker that a failure from now on is not caused by any record. */
  clearRange(): Promise<void> {
    return this.task.umbilical.reportNextRecordRange(undefined);
  }

  /** Writes a skipped record to the file of skipped records. */
  async save(key: unknown, value: unknown): Promise<void> {
    const { job, spec } = this.task;
    const codecs = spec.type === 'map' ? autoCodecs : job.mapOutputCodecs;
    this.skipped ??= await this.files.open(textOutput, codecs, '_logs/skip/part');
    this.skipped.collect(key, value);
    this.savedRecords++;
    if (this.skipped.isFull) await this.skipped.drain();
  }

  /** Ends the file of skipped records, and counts them. */
  async close(): Promise<void> {
    const { reporter, spec } = this.task;
    await this.skipped?.close();
    reporter.count(
      spec.type === 'map' ? 'MAP_SKIPPED_RECORDS' : 'REDUCE_SKIPPED_RECORDS',
      this.savedRecords,
    );
  }
}

function contains({ start, end }: RecordRange, index: number): boolean {
  return start <= index && index < end;
}
