import { clusterStage, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';
import { openFileSystem, type FileSystemFixtureFactory } from './subject.js';
import { expectTwoJobs, onFileSystem } from './two-jobs.js';

/** The last stage for a file system. */
export const fileSystemStage: Stage<FileSystemFixtureFactory> = clusterStage(
  'FileSystem',
  wordCountClause(
    'CLUSTER-4',
    'when its input and its output are on the file system',
    async ({ factory, trial }) => {
      const { fs, fixture } = await openFileSystem(factory, trial);
      const parts = onFileSystem(fs);
      const files = { fileSystem: parts.fileSystems[0], root: fixture.root };
      await expectWordCount({ clock: trial.clock, ...parts, files }, trial);
    },
  ),
  {
    id: 'CLUSTER-9',
    level: 'MUST',
    text: 'A job with several inputs, and a second job that reads its output, both give the right output when some attempts fail and one is overtaken by a speculative attempt. Between them the cluster restarts, and the file system is crashed or opened again if its fixture allows.',
    reason:
      'Most real runs have such attempts. They leave unfinished files, which the commit must keep out of the output.',
    isCostly: true,
    check: async ({ factory, trial }) => expectTwoJobs(await openFileSystem(factory, trial)),
  },
);
