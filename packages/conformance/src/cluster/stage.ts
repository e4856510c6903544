import { fileURLToPath } from 'node:url';
import { required } from '@howdah/contracts';
import type { Clause, Spec, Trial } from '../clause.js';

/** The subject of a last stage: the factory itself, since a cluster may need many adapters. */
export interface StageSubject<Factory> {
  readonly factory: Factory;
  readonly trial: Trial;
}

/** The last stage of a suite: the clauses that run jobs on a whole cluster. */
export type Stage<Factory> = Spec<Factory, StageSubject<Factory>>;

/** Makes a port's last stage. */
export function clusterStage<Factory>(
  port: string,
  ...clauses: Clause<StageSubject<Factory>>[]
): Stage<Factory> {
  return { port, clauses, open: async (factory, trial) => ({ factory, trial }) };
}

/** The first clause of every last stage. `where` completes its sentence. */
export function wordCountClause<Factory>(
  id: string,
  where: string,
  check: Clause<StageSubject<Factory>>['check'],
): Clause<StageSubject<Factory>> {
  const text = `A word count of several blocks, packets, spills and reducers gives the right output ${where}.`;
  const reason = 'The daemons combine more uses of an adapter than any single clause does.';
  return { id, level: 'MUST', text, reason, check };
}

/** The adapter's module, as `--transport`, `--storage` and `--scheduler` take it. */
export function moduleOf(trial: Trial): string {
  const module = required(trial.module, "the adapter's module");
  return module.startsWith('file:') ? fileURLToPath(module) : module;
}
