import type { TransportFactory } from '@howdah/contracts';
import type { Requirement, Spec } from '../clause.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { closingClauses } from './closing.js';
import { contentClauses } from './contents.js';
import { flowClauses } from './flow.js';
import { frameClauses } from './frames.js';
import { killedPeerClause } from './killed-peer.js';
import { listeningClauses } from './listening.js';
import { minimumClauses } from './minimums.js';
import { optionClauses } from './options.js';
import { processClauses } from './processes.js';
import { repeatClauses } from './repeats.js';
import { resourceClauses } from './resources.js';
import { roughNetworkClauses } from './rough-network.js';
import { sequenceClause } from './sequence.js';
import { slowClosingClauses } from './slow-closing.js';
import { transportStage } from './stage.js';
import { openTransport, type TransportSubject } from './subject.js';
import { waitingClauses } from './waiting.js';

const numberOf = ({ id }: Requirement): number => Number(id.replace('NET-', ''));

/** The spec of a `Transport`: the clauses `NET-1` onwards. */
export const transportSpec: Spec<TransportFactory, TransportSubject> = {
  port: 'Transport',
  clauses: [
    ...listeningClauses,
    ...frameClauses,
    ...flowClauses,
    ...closingClauses,
    ...contentClauses,
    sequenceClause,
    ...optionClauses,
    ...minimumClauses,
    ...waitingClauses,
    ...slowClosingClauses,
    ...roughNetworkClauses,
    ...processClauses,
    killedPeerClause,
    ...resourceClauses,
    ...repeatClauses,
  ].sort((a, b) => numberOf(a) - numberOf(b)),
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
