import {
  HowdahError,
  readSettings,
  type Address,
  type Clock,
  type Configuration,
  type Environment,
  type EventSink,
  type FileSystem,
  type HowdahEvent,
  type NodeLocation,
  type QualifiedPath,
  type Random,
  type RemoteFileSystems,
  type Scheduler,
  type Storage,
  type StorageFactory,
  type TaskLauncher,
  type TaskType,
  type Transport,
} from '@howdah/contracts';
import { startDataNode, startNameNode } from '@howdah/hdfs-core';
import {
  checkClusterKeys,
  inProcessLauncher,
  JobLoader,
  startJobTracker,
  startTaskTracker,
  type Connect,
} from '@howdah/mr-core';
import type { JobModule } from '@howdah/job-api';
import { createSecret, credentialsFor, type Credentials } from '@howdah/rpc';
import { Subject, type Observable } from 'rxjs';
import { connectCluster, type BundledJob, type ClusterClient } from './client.js';
import { connector } from './connector.js';
import { allSettings } from './settings.js';
import { Teardown } from './teardown.js';
import { topology } from './topology.js';

/** Under this, each user's jobs are staged in `<user>/.staging`. */
export const STAGING_ROOT: QualifiedPath = { scheme: 'hdfs', path: '/user' };

/** The parts of a cluster. */
export interface ClusterOptions {
  /** Carries every call and every byte. */
  readonly transport: Transport;
  /** Called once for the NameNode, and once for each DataNode. */
  readonly storage: StorageFactory;
  /** Decides which tasks run where. */
  readonly scheduler: Scheduler;
  /** The time. */
  readonly clock: Clock;
  /** Chance. The cluster's secret comes from it. */
  readonly random: Random;
  /** How many nodes, each a DataNode and a TaskTracker; 3 by default. */
  readonly nodes?: number;
  /** How many of the nodes, from the first on, have their TaskTracker; all by default. */
  readonly taskTrackers?: number;
  /** How many racks; 2 by default. */
  readonly racks?: number;
  /** Hadoop's configuration keys. */
  readonly conf?: Configuration;
  /** Takes every event, from the very first. */
  readonly onEvent?: EventSink;
  /** Who runs the daemons and the jobs; `howdah` by default. */
  readonly owner?: string;
  /** The folder in which each storage gets its `location`. By default they get none. */
  readonly directory?: string;
  /** Each TaskTracker's slots, unless `conf` says otherwise; two of each by default. */
  readonly slots?: Readonly<Record<TaskType, number>>;
  /** Each node's memory, in MiB. A job whose tasks ask for more is refused. */
  readonly memoryMb?: number;
  /** File systems that jobs can use beside HDFS. */
  readonly fileSystems?: readonly FileSystem[];
  /** The way to `webhdfs:` paths. Without it they are refused. */
  readonly remote?: RemoteFileSystems;
  /** Where a job's relative paths start. Bare paths belong to the first file system. */
  readonly workingDirectories?: readonly QualifiedPath[];
  /** Loads jobs. */
  readonly loader?: JobLoader;
  /** Makes each TaskTracker's launcher; an in-process one by default. */
  readonly launcher?: (node: LauncherContext) => TaskLauncher;
}

/** What a launcher may need to know of its node. */
export interface LauncherContext {
  /** The node's place. */
  readonly location: NodeLocation;
  /** Its world. */
  readonly environment: Environment;
  /** Reaches the cluster from there. */
  readonly connect: Connect;
  /** Where the NameNode is. */
  readonly nameNode: Address;
  /** The credentials of a job's user. */
  readonly credentialsOf: (user: string) => Credentials;
}

/** A cluster that runs in this process. */
export interface Cluster<Job = JobModule | BundledJob> extends ClusterClient<Job> {
  /** Its nodes. */
  readonly nodes: readonly NodeLocation[];
  /** What its daemons do from now on, and why. */
  readonly events$: Observable<HowdahEvent>;
  /** Kills its jobs and stops its daemons. Safe to repeat. */
  stop(): Promise<void>;
}

/** Starts a NameNode, a JobTracker and the nodes, and resolves once all of them can take work. */
export async function wireCluster(options: ClusterOptions): Promise<Cluster> {
  const teardown = new Teardown();
  try {
    return await startDaemons(options, teardown);
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function startDaemons(options: ClusterOptions, teardown: Teardown): Promise<Cluster> {
  const {
    transport,
    scheduler,
    clock,
    random,
    conf = {},
    directory,
    fileSystems,
    remote,
  } = options;
  const { loader = new JobLoader(), slots = { map: 2, reduce: 2 }, workingDirectories } = options;
  const { launcher = ({ connect }) => inProcessLauncher({ clock, connect, loader }) } = options;
  const nodes = topology(options.nodes, options.racks);
  checkClusterKeys(conf);
  readSettings(Object.fromEntries(allSettings.entries()), conf);

  const events$ = new Subject<HowdahEvent>();
  events$.subscribe(options.onEvent);
  teardown.add(() => events$.complete());
  const environment: Environment = {
    transport,
    clock,
    random,
    conf,
    events: (event) => events$.next(event),
  };
  const secret = createSecret(options.owner ?? 'howdah', random);
  const credentialsOf = (user: string): Credentials => credentialsFor(secret, user);

  async function openStorage(daemon: string): Promise<Storage> {
    const storage = await options.storage(directory ? { location: `${directory}/${daemon}` } : {});
    teardown.add(() => storage.close());
    return storage;
  }

  const storages = [await openStorage('namenode')];
  const nameNode = teardown.keep(await startNameNode(environment, { secret, storages })).address;
  const dataNodes = await teardown.keepAll(
    nodes.map(async (location) => {
      const storage = await openStorage(`datanode-${location.host}`);
      return startDataNode(environment, { secret, storage, location, nameNode });
    }),
  );

  const connectFrom = (location?: NodeLocation): Connect =>
    connector(environment, { nameNode, credentialsOf, fileSystems, remote, location });
  const master = await startJobTracker(environment, {
    secret,
    scheduler,
    connect: connectFrom(),
    stagingRoot: STAGING_ROOT,
  });
  // This HDFS ends with the cluster, so no later JobTracker could resume the jobs.
  teardown.add(() => master.stop({ killJobs: true }));
  const jobTracker = master.address;
  const taskTrackers = await teardown.keepAll(
    nodes.slice(0, options.taskTrackers).map(async (location) => {
      const connect = connectFrom(location);
      const node = { location, environment, connect, nameNode, credentialsOf };
      return startTaskTracker(environment, {
        secret,
        location,
        jobTracker,
        connect,
        slots,
        memoryMb: options.memoryMb,
        launcher: launcher(node),
      });
    }),
  );
  await Promise.all([...dataNodes, ...taskTrackers].map(({ ready }) => ready));

  const credentials = credentialsFor(secret);
  const client = connectCluster(environment, {
    credentials,
    nameNode,
    jobTracker,
    loader,
    fileSystems,
    remote,
    workingDirectories,
  });
  teardown.add(() => client.hdfs.close());
  const runJob = killedOnTeardown(client.runJob, teardown);
  return { ...client, runJob, nodes, events$: events$.asObservable(), stop: () => teardown.run() };
}

/** Has each call end before the daemons do. It would otherwise wait for them to come back. */
function killedOnTeardown(
  runJob: ClusterClient['runJob'],
  teardown: Teardown,
): ClusterClient['runJob'] {
  const runs = new Map<AbortController, Promise<unknown>>();
  let isStopped = false;
  teardown.add(() => {
    isStopped = true;
    for (const killer of runs.keys()) killer.abort();
    return Promise.allSettled(runs.values());
  });
  return async (request, ...rest) => {
    if (isStopped) throw new HowdahError('CLOSED', 'The cluster has been stopped.');
    const killer = new AbortController();
    const signal = request.signal
      ? AbortSignal.any([request.signal, killer.signal])
      : killer.signal;
    const run = runJob({ ...request, signal }, ...rest);
    runs.set(killer, run);
    return run.finally(() => runs.delete(killer));
  };
}
