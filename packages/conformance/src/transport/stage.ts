import type { TransportFactory } from '@howdah/contracts';
import { clusterStage, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';

/** The last stage for a transport. */
export const transportStage: Stage<TransportFactory> = clusterStage(
  'Transport',
  wordCountClause(
    'CLUSTER-1',
    'on a cluster whose daemons talk through the transport',
    async ({ factory, trial }) =>
      expectWordCount({ clock: trial.clock, transport: await factory() }, trial),
  ),
);
