/**
 * The conformance suite of the `Storage` port. This entry loads no other port's suite.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { storageSuite } from '@howdah/conformance/storage';
 * import factory from './my-storage.js';
 *
 * storageSuite({ test, factory });
 * ```
 *
 * @packageDocumentation
 */
export { storageSpec, storageSuite } from './storage/suite.js';
export { runClause, type Failure, type Outcome, type RunOptions } from './run.js';
export type { SuiteOptions, TestFunction } from './suite.js';
