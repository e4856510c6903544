import type { FileSystem } from '@howdah/contracts';
import { clusterStage, wordCountClause, type Stage } from '../cluster/stage.js';
import { expectWordCount } from '../cluster/word-count.js';
import { openFileSystem, type FileSystemFixtureFactory } from './subject.js';

/** The last stage for a file system. */
export const fileSystemStage: Stage<FileSystemFixtureFactory> = clusterStage(
  'FileSystem',
  wordCountClause(
    'CLUSTER-4',
    'when its input and its output are on the file system',
    async ({ factory, trial }) => {
      const { fs, fixture } = await openFileSystem(factory, trial);
      const { root } = fixture;
      const fileSystem = underScheme('candidate', fs);
      const workingDirectories = [fileSystem.scheme, 'hdfs'].map((scheme) => ({
        scheme,
        path: '/',
      }));
      const parts = { fileSystems: [fileSystem], workingDirectories, files: { fileSystem, root } };
      await expectWordCount({ clock: trial.clock, ...parts }, trial);
    },
  ),
);

/** Gives a file system another scheme. Its own may be `hdfs`, which the cluster already uses. */
function underScheme(scheme: string, fs: FileSystem): FileSystem {
  return {
    scheme,
    status: (path) => fs.status(path),
    list: (path) => fs.list(path),
    mkdirs: (path, options) => fs.mkdirs(path, options),
    create: (path, options) => fs.create(path, options),
    read: (path, range) => fs.read(path, range),
    rename: (from, to) => fs.rename(from, to),
    delete: (path, options) => fs.delete(path, options),
    blockLocations: (path) => fs.blockLocations(path),
  };
}
