import type { TransportFactory } from '@howdah/contracts';
import type { Spec } from '../clause.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { closingClauses } from './closing.js';
import { flowClauses } from './flow.js';
import { frameClauses } from './frames.js';
import { listeningClauses } from './listening.js';
import { transportStage } from './stage.js';
import { openTransport, type TransportSubject } from './subject.js';

/** The spec of a `Transport`: the clauses `NET-1` onwards. */
export const transportSpec: Spec<TransportFactory, TransportSubject> = {
  port: 'Transport',
  clauses: [...listeningClauses, ...frameClauses, ...flowClauses, ...closingClauses],
  open: openTransport,
};

/**
 * Declares one test for each clause of {@link transportSpec}, and one that runs a whole cluster.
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
 * @see [The NET clauses](manual:spec/transport#clauses)
 * @see [Checking an adapter](manual:conformance)
 */
export function transportSuite(options: SuiteOptions<TransportFactory>): void {
  declareSuite(transportSpec, options);
  declareSuite(transportStage, options);
}
