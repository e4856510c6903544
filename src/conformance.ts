/**
 * The conformance suites, as `howdah/conformance`.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { transportSuite } from 'howdah/conformance';
 * import factory from './my-transport.js';
 *
 * transportSuite({ test, factory });
 * ```
 *
 * @packageDocumentation
 */
export * from '@howdah/conformance';
export type { Verdict } from '@howdah/isolation';
export * from '@howdah/job-check';
