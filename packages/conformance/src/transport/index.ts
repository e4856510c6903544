import type { TransportFactory } from '@howdah/contracts';
import type { Spec } from '../clause.js';
import { transportStage } from '../cluster/stages.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { closingClauses } from './closing.js';
import { flowClauses } from './flow.js';
import { frameClauses } from './frames.js';
import { listeningClauses } from './listening.js';
import { openTransport, type TransportSubject } from './subject.js';

/** What a `Transport` promises: the clauses `NET-1` onwards. */
export const transportSpec: Spec<TransportFactory, TransportSubject> = {
  port: 'Transport',
  clauses: [...listeningClauses, ...frameClauses, ...flowClauses, ...closingClauses],
  open: openTransport,
};

/** Declares one test for each clause of {@link transportSpec}, and one that runs a whole cluster. */
export function transportSuite(options: SuiteOptions<TransportFactory>): void {
  declareSuite(transportSpec, options);
  declareSuite(transportStage, options);
}
