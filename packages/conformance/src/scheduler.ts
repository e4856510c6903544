/**
 * The conformance suite of the `Scheduler` port. This entry loads no other port's suite.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { schedulerSuite } from '@howdah/conformance/scheduler';
 * import factory from './my-scheduler.js';
 *
 * schedulerSuite({ test, factory });
 * ```
 *
 * @packageDocumentation
 */
export {
  schedulerProfiles,
  schedulerSpec,
  schedulerSuite,
  type SchedulerProfile,
  type SchedulerSuiteOptions,
} from './scheduler/suite.js';
export { runClause, type Failure, type Outcome, type RunOptions } from './run.js';
export type { SuiteOptions, TestFunction } from './suite.js';
