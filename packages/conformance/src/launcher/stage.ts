import { join } from 'node:path';
import type { LauncherFactory } from '@howdah/launcher-process';
import { nodeJobLoader } from '@howdah/loader';
import { temporaryFolder } from '@howdah/processes';
import { systemClock } from '@howdah/system';
import { tcp } from '@howdah/transport-tcp';
import { clusterStage, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';
import { expectJobsThroughFaults } from './faulty-jobs.js';

/** The last stage for a launcher. */
export const launcherStage: Stage<LauncherFactory> = clusterStage(
  'TaskLauncher',
  wordCountClause(
    'CLUSTER-5',
    'on a cluster whose TaskTrackers each have a launcher from the factory',
    async ({ factory, trial }) => {
      const folder = await temporaryFolder();
      trial.defer(folder.remove);
      await expectWordCount(
        {
          clock: systemClock,
          transport: tcp(),
          launcher: ({ environment: { clock, events }, nameNode, ...node }) =>
            factory({
              ...node,
              clock,
              events,
              directory: join(folder.path, node.location.host),
              loader: nodeJobLoader(),
              transport: 'tcp',
              nameNode: () => nameNode,
            }),
        },
        trial,
      );
    },
  ),
  {
    id: 'CLUSTER-10',
    level: 'MUST',
    text: 'The jobs of two users give the right output, though an attempt fails, a job is killed, and the TaskTracker restarts in its folder in the midst of a job. No other attempt fails, and no file is left.',
    reason: 'A retry would hide a launcher that fails only after such an event.',
    isCostly: true,
    check: ({ factory, trial }) => expectJobsThroughFaults(factory, trial),
  },
);
