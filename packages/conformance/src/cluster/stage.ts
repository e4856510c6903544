import type { Clause, Spec, Trial } from '../clause.js';

/** The subject of a last stage: the factory itself, since a cluster may need many adapters. */
export interface StageSubject<Factory> {
  readonly factory: Factory;
  readonly trial: Trial;
}

/** The last stage of a suite: one clause, which runs a job on a whole cluster. */
export type Stage<Factory> = Spec<Factory, StageSubject<Factory>>;

/** Makes a port's last stage. `where` completes the sentence of its one clause. */
export function clusterStage<Factory>(
  port: string,
  id: string,
  where: string,
  check: Clause<StageSubject<Factory>>['check'],
): Stage<Factory> {
  const text = `A word count of several blocks, packets, spills and reducers gives the right output ${where}.`;
  const reason = 'The daemons combine more uses of an adapter than any single clause does.';
  return {
    port,
    clauses: [{ id, level: 'MUST', text, reason, check }],
    open: async (factory, trial) => ({ factory, trial }),
  };
}
