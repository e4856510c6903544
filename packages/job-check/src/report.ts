/**
 * The checks, in the order in which they are made. `expected` is made only if it is asked for, and
 * `whole-input` only if the others had just a part of the input.
 */
export type CheckId =
  | 'runs'
  | 'expected'
  | 'retries'
  | 'comparators'
  | 'partitioner'
  | 'splits'
  | 'value-order'
  | 'combiner'
  | 'grouping'
  | 'reducers'
  | 'whole-input';

/** The first few of a list that may be long. */
export interface Excerpt<T> {
  readonly shown: readonly T[];
  /** How many there are in all. */
  readonly count: number;
}

/** One of the two sides of an {@link Example}. */
export interface ExampleRun {
  /** How the job was run, in words. */
  readonly how: string;
  /** The calls of reduce, in words, where they help. */
  readonly calls?: Excerpt<string>;
  /** The lines of its output that the other side lacks. */
  readonly output: Excerpt<string>;
  /** Why it failed, if it did. */
  readonly failure?: string;
}

/** Two outputs that should be the same, and are not. */
export interface Example {
  /** The fewest input records found that show it, each with its file and offset. */
  readonly records?: Excerpt<{ readonly place: string; readonly text: string }>;
  readonly runs: readonly [ExampleRun, ExampleRun];
}

/** What is wrong with a job. */
export interface Diagnosis {
  readonly cause: string;
  readonly example?: Example;
  /** How to fix it. */
  readonly remedy?: string;
}

/** How a check ended. A `warning` is something true of a job that need not be a fault. */
export type CheckOutcome =
  | { readonly status: 'passed' }
  | { readonly status: 'skipped'; readonly reason: string }
  | ({ readonly status: 'failed' | 'warning' } & Diagnosis);

/** A check, what it asks of a job, and how it ended. */
export type CheckResult = { readonly id: CheckId; readonly title: string } & CheckOutcome;

/** How much of the input the job was varied on. */
export interface Coverage {
  readonly records: number;
  /** Whether those are all the records of the input. */
  readonly isWhole: boolean;
}

/** All that was found: what `howdah check --json` prints. */
export interface CheckReport {
  readonly version: 1;
  /** Whether no check has failed. */
  readonly passed: boolean;
  /** The seed of the shuffled orders. Pass it again to repeat them. */
  readonly seed: number;
  /** Absent if the job failed before that was known. */
  readonly coverage?: Coverage;
  readonly checks: readonly CheckResult[];
}
