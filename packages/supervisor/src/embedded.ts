import {
  DeclaredKeys,
  homeOf,
  POLICY_PORTS,
  topology,
  wireCluster,
  type Cluster,
  type ClusterOptions,
  type JobRequest,
  type Policies,
} from '@howdah/cluster';
import {
  reporter,
  type Configuration,
  type Scheduler,
  type SchedulerFactory,
  type StorageFactory,
  type Transport,
  type TransportFactory,
} from '@howdah/contracts';
import { localFileSystem, localWorkingDirectory } from '@howdah/fs-local';
import {
  defaultSlots,
  heapMbOf,
  TaskProcesses,
  type LauncherFactory,
  type ProcessListeners,
} from '@howdah/launcher-process';
import { loadAdapter, nodeJobLoader, PORTS, resolveAdapter } from '@howdah/loader';
import type { JobResult } from '@howdah/mr-core';
import { clusterKeysOf } from '@howdah/mr-core/keys';
import { temporaryFolder, type TemporaryFolder } from '@howdah/processes';
import { disk } from '@howdah/storage-disk';
import { systemClock, systemRandom } from '@howdah/system';
import { currentUser, machineMemoryMb } from '@howdah/system/machine';
import { remoteFileSystems } from '@howdah/webhdfs/client';
import { loadPart } from './call-limit.js';
import type { FaultInjector, FaultTarget } from './faults/injector.js';
import {
  acceptingFiles,
  isJobObject,
  prepareJob,
  printOutput,
  type JobSource,
} from './job-files.js';
import { embeddedLauncher, type LauncherChoice } from './launchers.js';
import { confForOneJob, isPlain } from './one-job-conf.js';
import { chosenScheduler, refuseUnreadKeys, schedulerFileReader } from './parts.js';
import { killIfStalled } from './stalled-job.js';

/**
 * The parts of a cluster in this process. An adapter may be named as on the command line: one of
 * ours, `default`, the path of a module, an installed package, or `exec:COMMAND`.
 */
export interface EmbeddedOptions
  extends
    Pick<ClusterOptions, 'nodes' | 'racks' | 'conf' | 'onEvent'>,
    Pick<ProcessListeners, 'onOutput'> {
  /**
   * `tcp` by default. Tasks run in child processes only if it is given by name, and can reach them.
   */
  readonly transport?: string | Transport | TransportFactory;
  /** `disk` by default. */
  readonly storage?: string | StorageFactory;
  /** `fifo` by default. Given by name or as a factory, it reads its keys from `conf`. */
  readonly scheduler?: string | Scheduler | SchedulerFactory;
  /** Decides where replicas go; Hadoop's rule by default. */
  readonly placement?: string | Policies['placement'];
  /** Decides which attempts get a second one: Hadoop's rule by default, `late` or `none`. */
  readonly speculation?: string | Policies['speculation'];
  /** Decides each job's course; Howdah's own by default. */
  readonly coordinator?: string | Policies['coordinator'];
  /** Starts each DataNode; Howdah's own by default. */
  readonly datanode?: string | Policies['datanode'];
  /**
   * Makes each TaskTracker's launcher, in place of ours. It needs a transport such as `tcp`, by
   * name.
   */
  readonly launcher?: LauncherFactory;
  /** A seed, which decides the faults that each job runs under. By default there are none. */
  readonly faults?: number;
}

/**
 * How many TaskTrackers one job gets. A machine's cores divide evenly by two, but rarely by three.
 */
const TRACKERS_FOR_ONE_JOB = 2;

/** A cluster in this process. What it stores is gone once it stops. */
export type EmbeddedCluster = Cluster<JobSource>;

/**
 * Starts a cluster in this process. In a job, a path with no scheme is in its HDFS, and a `file:`
 * path is local.
 *
 * @example
 * ```ts
 * const cluster = await createCluster({ nodes: 4, storage: 'memory' });
 * await cluster.runJob({ job: './wordcount.ts', input: 'file:books', output: '/counts' });
 * const parts = await cluster.hdfs.list('/counts');
 * await cluster.stop();
 * ```
 *
 * @see [Writing adapters](manual:adapters), to replace one of its parts.
 */
export async function createCluster(options: EmbeddedOptions = {}): Promise<EmbeddedCluster> {
  const workingDirectories = [homeOf(currentUser()), localWorkingDirectory()];
  const cluster = await startEmbedded(options, {
    workingDirectories,
    hasSpares: false,
    isForOneJob: false,
  });
  return { ...cluster, runJob: acceptingFiles(cluster) };
}

/**
 * Runs one job on a cluster that lives as long as the call, as `howdah run` does. Paths with no
 * scheme are local files, used in place.
 *
 * @example
 * ```ts
 * await runJob({ job: './wordcount.ts', input: 'books', output: 'counts', reducers: 2 });
 * ```
 *
 * @throws `JOB_FAILED`, `JOB_KILLED`, or the reason why the job could not be submitted.
 * @see [Writing adapters](manual:adapters), to replace one of the cluster's parts.
 */
export async function runJob(request: JobRequest<JobSource> & EmbeddedOptions): Promise<JobResult> {
  const hasSpares = expectsTaskProcesses(request);
  const starting = startTemporary(
    { ...request, conf: confForOneJob(request) },
    // A job that is given as an object runs in this thread, one map at a time.
    { hasSpares, evensSplits: !isJobObject(request.job) },
  );
  try {
    const [cluster, job] = await Promise.all([starting, prepareJob(request.job)]);
    return await killIfStalled(systemClock, stallSuspects(request), request, (watch) =>
      acceptingFiles(cluster, process.cwd())({ ...request, ...watch, job }),
    );
  } finally {
    await (await starting.catch(() => undefined))?.stop();
  }
}

/** Starts the cluster of one command. Paths with no scheme are local files. */
export function startTemporary(
  options: EmbeddedOptions,
  tasks: Pick<Purpose, 'hasSpares' | 'jvms' | 'evensSplits'>,
): Promise<Cluster> {
  const taskTrackers = options.nodes === undefined ? TRACKERS_FOR_ONE_JOB : undefined;
  const workingDirectories = [localWorkingDirectory(), homeOf(currentUser())];
  // Nothing opens this HDFS after the command, so a sync would protect nothing.
  const { storage = (place) => disk({ ...place, skipsSyncs: true }) } = options;
  const purpose = { ...tasks, workingDirectories, taskTrackers, isForOneJob: true };
  return startEmbedded({ ...options, storage }, purpose);
}

/** The ports that decide what is launched, and whose parts are not ours. */
export function stallSuspects(options: EmbeddedOptions): string[] {
  return (['coordinator', 'scheduler'] as const).filter((port) => {
    const given = options[port] ?? 'default';
    if (typeof given !== 'string') return true;
    return given !== 'default' && !Object.hasOwn(PORTS[port].ours, given);
  });
}

/**
 * A guess, made before any adapter has loaded. A spare process that is not needed costs only its
 * start-up.
 */
function expectsTaskProcesses(request: JobRequest<JobSource> & EmbeddedOptions): boolean {
  const { job, replay, launcher, transport = 'tcp' } = request;
  const mayReachProcesses = typeof transport === 'string' && transport !== 'inproc';
  return mayReachProcesses && !launcher && !isJobObject(job) && replay === undefined;
}

/** What differs between a cluster for one job and a cluster for many. */
interface Purpose
  extends
    Pick<ClusterOptions, 'workingDirectories' | 'taskTrackers' | 'evensSplits'>,
    Pick<LauncherChoice, 'jvms'> {
  /** Whether two task processes, enough for a small job, start before they are needed. */
  readonly hasSpares: boolean;
  /** If so, `conf` also has keys that only the job may have, such as its input. */
  readonly isForOneJob: boolean;
}

async function startEmbedded(
  options: EmbeddedOptions,
  { workingDirectories, taskTrackers, hasSpares, isForOneJob, jvms, evensSplits }: Purpose,
): Promise<Cluster> {
  const { nodes, racks, conf: given = {}, onEvent, onOutput = printOutput } = options;
  const slots = defaultSlots(taskTrackers ?? topology(nodes, racks).length);
  const processes = new TaskProcesses();
  function startSpare(): void {
    if (hasSpares) processes.startSpare(heapMbOf(given, 'map'));
  }
  let folder: TemporaryFolder | undefined;
  const cleanUp = (): Promise<void> => processes.close().finally(folder?.remove);
  try {
    startSpare();
    folder = await temporaryFolder();
    const directory = folder.path;
    const { transportModule, ...adapters } = await openAdapters(options, directory);
    const declared = new DeclaredKeys(adapters);
    const conf: Configuration = isForOneJob
      ? { ...clusterKeysOf(given), ...declared.pick(given) }
      : given;
    await refuseUnreadKeys(declared, conf);
    const loader = nodeJobLoader();
    const choice = {
      directory,
      loader,
      onOutput,
      processes,
      jvms,
      transport: transportModule,
      own: options.launcher,
      callerDirectory: isForOneJob ? process.cwd() : undefined,
      passesProcessesOn: isForOneJob,
      trackerFolders: isForOneJob && isPlain(options) ? [] : undefined,
    };
    const faults = await injectorFor(options, (attempt) => cluster.jobs.killAttempt(attempt));
    const cluster: Cluster = await wireCluster({
      ...adapters,
      clock: systemClock,
      random: systemRandom,
      owner: currentUser(),
      fileSystems: [localFileSystem()],
      remote: remoteFileSystems,
      readSchedulerFile: schedulerFileReader(),
      launcher: (node) => {
        const launcher = embeddedLauncher(choice, node);
        return faults?.wrap(launcher) ?? launcher;
      },
      nodes,
      taskTrackers,
      racks,
      conf,
      onEvent,
      directory,
      slots,
      evensSplits,
      memoryMb: machineMemoryMb(),
      workingDirectories,
      loader,
    });
    // Only now, since two that start at once would leave the daemons no core on a small machine.
    startSpare();
    return { ...cluster, stop: () => cluster.stop().finally(cleanUp) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

async function injectorFor(
  { faults: seed, onEvent: events = () => undefined }: EmbeddedOptions,
  killAttempt: FaultTarget['killAttempt'],
): Promise<FaultInjector | undefined> {
  if (seed === undefined) return undefined;
  const { FaultInjector } = await import('./faults/injector.js');
  const report = reporter({ clock: systemClock, events }, 'faults');
  return new FaultInjector(seed, { killAttempt, report });
}

interface Adapters
  extends Policies, Pick<ClusterOptions, 'transport' | 'storage' | 'isSchedulerChosen'> {
  readonly transportModule?: string;
}

async function openAdapters(options: EmbeddedOptions, directory: string): Promise<Adapters> {
  let { transport = 'default', storage = 'default' } = options;
  let transportModule: string | undefined;
  if (typeof transport === 'string') {
    transportModule = await resolveAdapter('transport', transport, directory);
    transport = await loadAdapter('transport', transportModule);
  }
  if (typeof storage === 'string') {
    storage = await loadAdapter('storage', await resolveAdapter('storage', storage, directory));
  }
  const scheduler = chosenScheduler(options.scheduler, options.conf) ?? 'default';
  const policies = await loadPolicies({ ...options, scheduler }, directory);
  if (typeof transport === 'function') transport = await transport();
  if (transport.reach !== 'network') transportModule = undefined;
  const isSchedulerChosen = scheduler !== 'default';
  return { ...policies, isSchedulerChosen, transport, storage, transportModule };
}

/** Loads the parts that are given by name. Only for a scheduler have the daemons no default of their own. */
async function loadPolicies(options: EmbeddedOptions, directory: string): Promise<Policies> {
  const policies: Partial<Record<keyof Policies, unknown>> = {};
  for (const port of POLICY_PORTS) {
    const given = options[port];
    if (given === 'default' && port !== 'scheduler') continue;
    policies[port] =
      typeof given === 'string'
        ? await loadPart(port, await resolveAdapter(port, given, directory))
        : given;
  }
  return policies as Policies;
}
