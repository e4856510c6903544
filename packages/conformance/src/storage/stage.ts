import { join } from 'node:path';
import type { StorageFactory } from '@howdah/contracts';
import { temporaryFolder } from '@howdah/processes';
import { needsModule, type Trial } from '../clause.js';
import { clusterStage, moduleOf, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';

/** The last stage for a storage. */
export const storageStage: Stage<StorageFactory> = clusterStage(
  'Storage',
  wordCountClause(
    'CLUSTER-2',
    'on a cluster whose NameNode and DataNodes each have a storage from the factory',
    ({ factory, trial }) => expectWordCount({ clock: trial.clock, storage: factory }, trial),
  ),
  {
    id: 'CLUSTER-7',
    level: 'MUST',
    text: 'Under `howdah cluster start --storage`, files are stored and a job runs in task processes, with no retry. Then all daemons but the TaskTracker get SIGKILL and are started again on the same folder. Every closed or synced file reads back, and a second job runs. For a storage with no `location`, only the first part is run, with the daemons in one process, as by `howdah run`.',
    reason: 'A cluster that was killed must start again by itself, with all that it acknowledged.',
    isCostly: true,
    needs: needsModule(),
    async check({ factory, trial }) {
      const { expectRestart, expectRun } = await import('../cluster/restart.js');
      const adapter = { storage: moduleOf(trial) };
      if (!(await hasLocation(factory, trial))) return expectRun(adapter, trial);
      await expectRestart(adapter, ['secondarynamenode', 'datanode', 'jobtracker'], trial);
    },
  },
);

/** Whether a storage has a location when it is given one, as a daemon's always is. */
async function hasLocation(factory: StorageFactory, trial: Trial): Promise<boolean> {
  const folder = await temporaryFolder();
  trial.defer(folder.remove);
  const storage = await factory({ location: join(folder.path, 'data') });
  trial.defer(() => storage.close());
  return storage.location !== undefined;
}
