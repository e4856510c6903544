/* What passes between `checkJob` and the process that it starts. */
import type { Configuration, ErrorCode, JobBundle } from '@howdah/contracts';
import type { JobInputPaths } from '@howdah/mr-core';
import type { CheckOutcome, Coverage } from './report.js';

/** The output that a job should give, and which differences are allowed. */
export interface Expectation {
  /** A file, or a job's output folder. */
  readonly path: string;
  /** Whether the lines may come in any order. */
  readonly ignoreOrder?: boolean;
  /** Whether any run of spaces and tabs equals any other, and blank lines do not count. */
  readonly ignoreWhitespace?: boolean;
  /** How far a fraction may be off: by this much, or by this share of it if it is above 1. */
  readonly tolerance?: number;
}

/** What the process is to do. */
export interface CheckRequest {
  readonly bundle: JobBundle;
  readonly input: JobInputPaths;
  readonly conf: Configuration;
  readonly files?: readonly string[];
  readonly archives?: readonly string[];
  readonly expect?: Expectation;
  readonly maxRecords: number;
  readonly seed: number;
  /** Where relative paths start. */
  readonly directory: string;
  /** Its temporary folder. */
  readonly folder: string;
}

/** A message from that process. The outcomes come in the order of the checks. */
export type CheckMessage =
  | { readonly outcome: CheckOutcome }
  | { readonly coverage: Coverage }
  /** The fault is in what was asked, not in the job. */
  | { readonly requestError: { readonly code: ErrorCode; readonly message: string } };
