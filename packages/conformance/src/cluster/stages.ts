import { join } from 'node:path';
import type {
  FileSystem,
  SchedulerFactory,
  StorageFactory,
  TransportFactory,
} from '@howdah/contracts';
import { nodeJobLoader } from '@howdah/loader';
import { systemClock } from '@howdah/system';
import type { LauncherFactory } from '@howdah/launcher-process';
import { temporaryFolder } from '@howdah/processes';
import { Simulation } from '@howdah/simulator';
import { tcp } from '@howdah/transport-tcp';
import type { Clause, Spec, Trial } from '../clause.js';
import { openFileSystem, type FileSystemFixtureFactory } from '../file-system/subject.js';
import { expectWordCount } from './word-count.js';

/** Long enough for any delay that a scheduler may choose. It is virtual time. */
const SCHEDULER_PATIENCE_MS = 10 * 60_000;

/** What a last stage is given. */
export interface StageSubject<Factory> {
  readonly factory: Factory;
  readonly trial: Trial;
}

/** The last stage of a suite: one clause, which runs a job on a whole cluster. */
export type Stage<Factory> = Spec<Factory, StageSubject<Factory>>;

function stage<Factory>(
  port: string,
  id: string,
  where: string,
  check: Clause<StageSubject<Factory>>['check'],
): Stage<Factory> {
  const text = `A word count of several blocks, packets, spills and reducers gives the right output ${where}.`;
  const reason = 'The daemons use a part in more ways at once than any one clause does.';
  return {
    port,
    clauses: [{ id, level: 'MUST', text, reason, check }],
    open: async (factory, trial) => ({ factory, trial }),
  };
}

/** The last stage for a transport. */
export const transportStage: Stage<TransportFactory> = stage(
  'Transport',
  'CLUSTER-1',
  'on a cluster whose daemons talk through the transport',
  async ({ factory, trial }) =>
    expectWordCount({ clock: trial.clock, transport: await factory() }, trial),
);

/** The last stage for a storage. */
export const storageStage: Stage<StorageFactory> = stage(
  'Storage',
  'CLUSTER-2',
  'on a cluster whose NameNode and DataNodes each have a storage from the factory',
  ({ factory, trial }) => expectWordCount({ clock: trial.clock, storage: factory }, trial),
);

/** The last stage for a scheduler. It runs on the virtual clock, so waiting costs nothing. */
export const schedulerStage: Stage<SchedulerFactory> = stage(
  'Scheduler',
  'CLUSTER-3',
  'on a cluster whose tasks the scheduler places',
  async ({ factory, trial }) => {
    const scheduler = await factory();
    const simulation = new Simulation(1);
    const { clock, random } = simulation.host('cluster').environment();
    const cleanUps: (() => unknown)[] = [];
    // The cluster can stop only while its clock is driven.
    const defer = (cleanUp: () => unknown): void => void cleanUps.unshift(cleanUp);
    await simulation.run(async () => {
      await expectWordCount({ clock, random, scheduler }, { ...trial, defer });
      for (const cleanUp of cleanUps) await cleanUp();
    }, SCHEDULER_PATIENCE_MS);
  },
);

/** The last stage for a file system. */
export const fileSystemStage: Stage<FileSystemFixtureFactory> = stage(
  'FileSystem',
  'CLUSTER-4',
  'when its input and its output are on the file system',
  async ({ factory, trial }) => {
    const { fs, fixture } = await openFileSystem(factory, trial);
    const { root } = fixture;
    const fileSystem = underScheme('candidate', fs);
    const workingDirectories = [fileSystem.scheme, 'hdfs'].map((scheme) => ({ scheme, path: '/' }));
    const parts = { fileSystems: [fileSystem], workingDirectories, files: { fileSystem, root } };
    await expectWordCount({ clock: trial.clock, ...parts }, trial);
  },
);

/** The last stage for a launcher. */
export const launcherStage: Stage<LauncherFactory> = stage(
  'TaskLauncher',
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
);

/** The candidate's own scheme may be `hdfs`, which the cluster has already. */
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
