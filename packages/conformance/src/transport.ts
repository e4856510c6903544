/**
 * The conformance suite of the `Transport` port. This entry loads no other port's suite.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { transportSuite } from '@howdah/conformance/transport';
 * import factory from './my-transport.js';
 *
 * transportSuite({ test, factory });
 * ```
 *
 * @packageDocumentation
 */
export { transportSpec, transportSuite } from './transport/suite.js';
export { runClause, type Failure, type Outcome, type RunOptions } from './run.js';
export type { SuiteOptions, TestFunction } from './suite.js';
