/**
 * The conformance suite of the `TaskLauncher` port. This entry loads no other port's suite.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { launcherSuite } from '@howdah/conformance/launcher';
 * import factory from './my-launcher.js';
 *
 * launcherSuite({ test, factory });
 * ```
 *
 * @packageDocumentation
 */
export { launcherSpec, launcherSuite } from './launcher/suite.js';
export { runClause, type Failure, type Outcome, type RunOptions } from './run.js';
export type { SuiteOptions, TestFunction } from './suite.js';
