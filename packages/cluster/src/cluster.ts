import {
  HowdahError,
  readSettings,
  type Address,
  type Clock,
  type Configuration,
  type Environment,
  type EventSink,
  type HowdahEvent,
  type NodeLocation,
  type QualifiedPath,
  type Random,
  type Storage,
  type StorageFactory,
  type TaskLauncher,
  type Transport,
} from '@howdah/contracts';
import type { DataNode } from '@howdah/hdfs-core';
import type { JobModule } from '@howdah/job-api';
import { inProcessLauncher, JobLoader } from '@howdah/mr-core';
import { trackerSettings } from '@howdah/mr-core/keys';
import { createSecret } from '@howdah/rpc';
import { Subject, type Observable } from 'rxjs';
import { connectCluster, type BundledJob, type ClusterClient } from './client.js';
import { DeclaredKeys } from './declared-keys.js';
import { policySource, type Policies } from './policies.js';
import { Teardown } from './teardown.js';
import { topology } from './topology.js';
import {
  DEFAULT_SLOTS,
  Wiring,
  type NodeContext,
  type TrackerNode,
  type WiringOptions,
} from './wiring.js';

const READY_LIMIT_MS = 30_000;

/** The parts and the size of a cluster that runs in this process. */
export interface ClusterOptions
  extends
    Policies,
    Pick<WiringOptions, 'fileSystems' | 'remote' | 'readSchedulerFile' | 'isSchedulerChosen'>,
    Pick<TrackerNode, 'slots' | 'memoryMb'> {
  /** Carries all calls and data between the daemons. */
  readonly transport: Transport;
  /** Called once for the NameNode, and once for each DataNode. */
  readonly storage: StorageFactory;
  readonly clock: Clock;
  /** The source of randomness. The cluster's secret comes from it. */
  readonly random: Random;
  /** How many nodes, each a DataNode and a TaskTracker; 3 by default. */
  readonly nodes?: number;
  /** How many of the nodes, from the first on, have a TaskTracker; all by default. */
  readonly taskTrackers?: number;
  /** How many racks; 2 by default. */
  readonly racks?: number;
  /** Hadoop's configuration keys. */
  readonly conf?: Configuration;
  /** Gets every event, including those from before `events$` can be subscribed to. */
  readonly onEvent?: EventSink;
  /** The user who runs the daemons and the jobs; `howdah` by default. */
  readonly owner?: string;
  /** The folder in which each storage gets its `location`. By default they get none. */
  readonly directory?: string;
  /** Where a job's relative paths start. Paths with no scheme belong to the first file system. */
  readonly workingDirectories?: readonly QualifiedPath[];
  /** Whether large local files are cut so that the map slots get equal shares, and not at blocks. */
  readonly evensSplits?: boolean;
  /** Loads jobs. With the default one, a job can import only the job API. */
  readonly loader?: JobLoader;
  /** Makes each TaskTracker's launcher; an in-process one by default. */
  readonly launcher?: (node: LauncherContext) => TaskLauncher;
}

/** What {@link ClusterOptions.launcher} is given. */
export interface LauncherContext extends NodeContext {
  readonly nameNode: Address;
}

/** A cluster that runs in this process. */
export interface Cluster<Job = JobModule | BundledJob> extends ClusterClient<Job> {
  readonly nodes: readonly NodeLocation[];
  /** The events of all its daemons, from the time of subscription. */
  readonly events$: Observable<HowdahEvent>;
  /** Kills its jobs and stops its daemons. Safe to repeat. */
  stop(): Promise<void>;
}

/**
 * Starts a NameNode, a JobTracker and the nodes in this process, from the parts that it is given.
 * It resolves once all of them are ready.
 *
 * @example
 * ```ts
 * const parts = { transport: inproc(), storage: memory, scheduler: fifo };
 * const cluster = await wireCluster({ ...parts, clock: systemClock, random: systemRandom });
 * await cluster.hdfs.mkdirs('/books');
 * await cluster.stop();
 * ```
 *
 * @see {@link Wiring}, which it starts each daemon with.
 * @see [Writing adapters](manual:adapters#where-the-parts-are-connected)
 * @see [CLUSTER-3](manual:spec/scheduler#cluster-3)
 */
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
  const { transport, clock, random, conf = {}, owner = 'howdah', directory } = options;
  const { loader = new JobLoader(), slots, memoryMb, fileSystems, remote } = options;
  const { launcher = ({ connect }) => inProcessLauncher({ clock, connect, loader }) } = options;
  const nodes = topology(options.nodes, options.racks);
  const declared = new DeclaredKeys(options);
  declared.checkAtStart(conf);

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
  const wiring = new Wiring({
    secret: createSecret(owner, random),
    policies: policySource(options),
    isSchedulerChosen: options.isSchedulerChosen,
    readSchedulerFile: options.readSchedulerFile,
    fileSystems,
    remote,
  });

  async function openStorage(daemon: string): Promise<Storage> {
    const storage = await options.storage(directory ? { location: `${directory}/${daemon}` } : {});
    teardown.add(() => storage.close());
    return storage;
  }

  const storages = [await openStorage('namenode')];
  const nameNode = teardown.keep(await wiring.startNameNode(environment, { storages })).address;
  const dataNodes = await teardown.keepAll(
    nodes.map(async (location) => {
      const storage = await openStorage(`datanode-${location.host}`);
      return wiring.startDataNode(environment, { storage, location });
    }),
  );

  const jobTracker = await wiring.startJobTracker(environment);
  // This HDFS ends with the cluster, so no later JobTracker could resume the jobs.
  teardown.add(() => jobTracker.stop({ killJobs: true }));
  const taskTrackers = await teardown.keepAll(
    nodes.slice(0, options.taskTrackers).map(async (location) =>
      wiring.startTaskTracker(environment, {
        location,
        slots,
        memoryMb,
        launcher: (node) => launcher({ ...node, nameNode }),
      }),
    ),
  );
  await Promise.all([
    ...dataNodes.map((dataNode, index) =>
      options.datanode ? readyInTime(dataNode, nodes[index]?.host, clock) : dataNode.ready,
    ),
    ...taskTrackers.map(({ ready }) => ready),
  ]);

  const slotsEach = readSettings(trackerSettings, conf).mapSlots ?? (slots ?? DEFAULT_SLOTS).map;
  const client = connectCluster(environment, {
    mapSlots: options.evensSplits ? slotsEach * taskTrackers.length : undefined,
    credentials: wiring.credentialsOf(owner),
    nameNode,
    jobTracker: jobTracker.address,
    declaredKeys: () => declared,
    workingDirectories: options.workingDirectories,
    loader,
    fileSystems,
    remote,
  });
  teardown.add(() => client.hdfs.close());
  const runJob = killedOnTeardown(client.runJob, teardown);
  return { ...client, runJob, nodes, events$: events$.asObservable(), stop: () => teardown.run() };
}

/** Waits for somebody else's DataNode, which may fail or never register. */
function readyInTime(
  { ready, failure }: DataNode,
  host: string | undefined,
  clock: Clock,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const problem = `The DataNode on ${host} is not ready after ${READY_LIMIT_MS / 1000} s. Its \`ready\` must resolve once the NameNode has its block report.`;
    const timer = clock.schedule(
      () => reject(new HowdahError('NOT_READY', problem)),
      READY_LIMIT_MS,
    );
    void Promise.race([ready, failure.then((error) => Promise.reject(error))])
      .then(resolve, reject)
      .finally(() => timer.unsubscribe());
  });
}

/**
 * Kills each running job before the daemons stop. Its client would otherwise wait for them to
 * restart.
 */
function killedOnTeardown(
  runJob: ClusterClient['runJob'],
  teardown: Teardown,
): ClusterClient['runJob'] {
  const runs = new Map<AbortController, Promise<unknown>>();
  let isStopped = false;
  teardown.add(() => {
    isStopped = true;
    for (const abort of runs.keys()) abort.abort();
    return Promise.allSettled(runs.values());
  });
  return async (request, ...rest) => {
    if (isStopped) throw new HowdahError('CLOSED', 'The cluster has been stopped.');
    const abort = new AbortController();
    const signal = request.signal ? AbortSignal.any([request.signal, abort.signal]) : abort.signal;
    const run = runJob({ ...request, signal }, ...rest);
    runs.set(abort, run);
    return run.finally(() => runs.delete(abort));
  };
}
