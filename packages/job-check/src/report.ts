/** The checks, in the order in which they are made. `expected` is made only if it is asked for. */
export type CheckId =
  'runs' | 'expected' | 'retries' | 'splits' | 'value-order' | 'combiner' | 'grouping' | 'reducers';

/** The first few of a list that may be long. */
export interface Excerpt<T> {
  /** Those that are shown. */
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
  /** The two sides. */
  readonly runs: readonly [ExampleRun, ExampleRun];
}

/** What is wrong with a job. */
export interface Diagnosis {
  /** The cause. */
  readonly cause: string;
  /** What shows it. */
  readonly example?: Example;
  /** The way out. */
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
  /** How many records. */
  readonly records: number;
  /** Whether those are all. */
  readonly isWhole: boolean;
}

/** All that was found: what `howdah check --json` prints. */
export interface CheckReport {
  /** The version of this format. */
  readonly version: 1;
  /** Whether no check has failed. */
  readonly passed: boolean;
  /** What chose the shuffled orders. */
  readonly seed: number;
  /** Absent if the job failed before that was known. */
  readonly coverage?: Coverage;
  /** Each check. */
  readonly checks: readonly CheckResult[];
}
