/**
 * The conformance suite of the `FileSystem` port. This entry loads no other port's suite.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { fileSystemSuite } from '@howdah/conformance/file-system';
 * import factory from './my-file-system.js';
 *
 * fileSystemSuite({ test, factory });
 * ```
 *
 * @packageDocumentation
 */
export type {
  FileSystemFaults,
  FileSystemFixture,
  FileSystemFixtureFactory,
} from './file-system/subject.js';
export { fileSystemSpec, fileSystemSuite } from './file-system/suite.js';
export { runClause, type Failure, type Outcome, type RunOptions } from './run.js';
export type { SuiteOptions, TestFunction } from './suite.js';
