import type { StorageFactory } from '@howdah/contracts';
import { clusterStage, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';

/** The last stage for a storage. */
export const storageStage: Stage<StorageFactory> = clusterStage(
  'Storage',
  wordCountClause(
    'CLUSTER-2',
    'on a cluster whose NameNode and DataNodes each have a storage from the factory',
    ({ factory, trial }) => expectWordCount({ clock: trial.clock, storage: factory }, trial),
  ),
);
