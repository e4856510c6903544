import type { TransportFactory } from '@howdah/contracts';
import { needsModule } from '../clause.js';
import { clusterStage, moduleOf, wordCountClause, type Stage } from '../cluster/stage.js';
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
  {
    id: 'CLUSTER-6',
    level: 'MUST',
    text: "Under `howdah cluster start --transport`, files are stored and a job runs in task processes, with no retry. Then the NameNode, the DataNode and the JobTracker get SIGKILL and are started again. The other daemons and a client reconnect, the files read back, and a second job runs. With `reach: 'process'`, only the first part is run, in one process, as by `howdah run`.",
    reason:
      'Each daemon and each task loads the module for itself, and must outlive the death of a peer.',
    isCostly: true,
    needs: needsModule(),
    async check({ factory, trial }) {
      const { expectRestart, expectRun } = await import('../cluster/restart.js');
      const adapter = { transport: moduleOf(trial) };
      if ((await factory()).reach !== 'network') return expectRun(adapter, trial);
      await expectRestart(adapter, ['datanode', 'jobtracker'], trial);
    },
  },
);
