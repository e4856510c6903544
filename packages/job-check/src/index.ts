/**
 * Tells whether a job gives one output however it is run.
 *
 * @packageDocumentation
 */
export { checkJob, type CheckOptions } from './check-job.js';
export type { Expectation } from './order.js';
export type {
  CheckId,
  CheckOutcome,
  CheckReport,
  CheckResult,
  Coverage,
  Diagnosis,
  Example,
  ExampleRun,
  Excerpt,
} from './report.js';
