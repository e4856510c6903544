import {
  readSettings,
  type Address,
  type AttemptId,
  type EventSink,
  type JobId,
  type LocalJob,
  type NodeLocation,
  type TaskLauncher,
  type TaskType,
} from '@howdah/contracts';
import { AttemptSpaces } from '@howdah/mr-core';
import { jobControlSettings, jobSettings } from '@howdah/mr-core/keys';
import { residentBytesOf } from '@howdah/processes';
import type { Credentials } from '@howdah/rpc';
import { TrackerFolder } from '../tracker-folder.js';
import { openAccess } from './access.js';
import { heapMbOf } from './heap.js';
import type { ClusterContact } from './messages.js';
import { TaskProcessHandle } from './task-process-handle.js';
import { TaskProcesses } from './task-processes.js';

/** What takes a task process's events and printed output. */
export interface ProcessListeners {
  /** Takes the events of its HDFS client. */
  readonly events: EventSink;
  /** Takes what the job's code prints, on either stream, as far as its attempt's log keeps it. */
  readonly onOutput?: (attempt: AttemptId, text: string) => void;
}

/** The options of {@link childProcessLauncher}. */
export interface ChildProcessOptions extends ProcessListeners {
  /** A folder of its own, for the attempts' folders, the distributed cache and the logs. */
  readonly directory: string;
  /** The transport's module, from `resolveAdapter`. */
  readonly transport: string;
  /** Looks up where the NameNode is, each time that a task connects to it. */
  readonly nameNode: () => Address | Promise<Address>;
  /** The TaskTracker's host and rack, which its tasks share. */
  readonly location: NodeLocation;
  /** The credentials of a job's user. */
  readonly credentialsOf: (user: string) => Credentials;
  /** A folder in which jobs also find files by relative paths, for reading. A cluster has none. */
  readonly callerDirectory?: string;
  /**
   * Whether a process in which a job has left nothing behind may serve a later job. Set it only if
   * all jobs are one user's, as those of one command are.
   */
  readonly passesProcessesOn?: boolean;
  /**
   * The `directory` of every launcher of the cluster, if they are all of this kind and on this machine.
   * A reduce then reads map output from there, and not through the transport.
   */
  readonly trackerFolders?: readonly string[];
}

/** A job with more maps hardly notices the start of its processes, but would a check after each map. */
const MAX_MAPS_TO_PASS_ON = 50;

/** A process between two attempts. */
interface Idle {
  readonly job: JobId;
  readonly type: TaskType;
  readonly handle: TaskProcessHandle;
}

/**
 * Runs each attempt in a child process, so that no job can harm its TaskTracker. A process whose
 * attempt succeeded waits for the next of the same job, with its code already compiled.
 *
 * @example
 * ```ts
 * const cluster = await createCluster({ launcher: childProcessLauncher });
 * ```
 *
 * @see [Writing adapters](manual:adapters)
 * @see [The clauses, from LAUNCH-1](manual:spec/launcher#launch-1)
 */
export function childProcessLauncher(options: ChildProcessOptions): TaskLauncher {
  const processes = new TaskProcesses();
  const launcher = launcherSharing(processes, options);
  return { ...launcher, close: () => launcher.close().finally(() => processes.close()) };
}

/** A {@link childProcessLauncher} that shares its source of processes, which the caller closes. */
export function launcherSharing(
  processes: TaskProcesses,
  options: ChildProcessOptions,
): TaskLauncher {
  const { directory, transport, location, credentialsOf, events, onOutput } = options;
  const { callerDirectory, trackerFolders } = options;
  const findNameNode = async (): Promise<Address> => options.nameNode();
  const folder = new TrackerFolder(
    directory,
    (job) => openAccess(job, contactFor(job), findNameNode, events),
    onOutput,
  );
  const spaces = new AttemptSpaces((attempt) => folder.createScratch(attempt));
  const idle = new Set<Idle>();
  const busy = new Map<AttemptId, TaskProcessHandle>();

  function contactFor({ user }: LocalJob): ClusterContact {
    return { transport, location, credentials: credentialsOf(user) };
  }

  async function killIdle(isUnwanted: (process: Idle) => boolean): Promise<void> {
    const unwanted = [...idle].filter(isUnwanted);
    for (const process of unwanted) idle.delete(process);
    await Promise.all(unwanted.map(({ handle }) => handle.kill()));
  }

  function takeIdle(
    heapMb: number,
    fits: (process: Idle) => boolean,
  ): TaskProcessHandle | undefined {
    const found = [...idle].find(
      (process) => !process.handle.hasExited && process.handle.heapMb === heapMb && fits(process),
    );
    if (found) idle.delete(found);
    return found?.handle;
  }

  async function processFor(job: LocalJob, type: TaskType): Promise<TaskProcessHandle> {
    const heapMb = heapMbOf(job.conf, type);
    // A map's process is kept for further maps. If none can be left, it may serve a reduce.
    const suits = (last: Idle): boolean => last.type === type || reducesFollowMaps(job);
    const own = takeIdle(heapMb, (last) => last.job === job.id && suits(last));
    if (own) return own;

    const mayShare = !!options.passesProcessesOn && attemptsPerProcess(job) === Infinity;
    const mayPassOn = mayShare && job.maps <= MAX_MAPS_TO_PASS_ON;
    const message = { job, cluster: contactFor(job), mayPassOn };
    const clean = mayShare && takeIdle(heapMb, (last) => last.handle.isClean && suits(last));
    if (clean) {
      clean.assign(message);
      return clean;
    }
    // The slot passes to this job, so there are never more processes than slots.
    await killIdle((process) => process.type === type);
    return new TaskProcessHandle(processes.take(heapMb), message, findNameNode, events);
  }

  return {
    isIsolated: true,
    run: (job, task, umbilical, signal) =>
      spaces.use(task, (scratch) =>
        folder.withLog(job, task.attempt, async (log) => {
          const cachedFiles = await folder.furnish(job, scratch, signal);
          const handle = await processFor(job, task.type);
          busy.set(task.attempt, handle);
          await handle
            .execute(
              { task, directory: scratch.directory, cachedFiles, callerDirectory, trackerFolders },
              log,
              umbilical,
              signal,
            )
            .finally(() => busy.delete(task.attempt));
          if (handle.attemptCount >= attemptsPerProcess(job)) await handle.kill();
          else idle.add({ job: job.id, type: task.type, handle });
        }),
      ),
    mapOutput: (attempt, partition) => spaces.mapOutput(attempt, partition),
    taskLog: (attempt) => folder.taskLog(attempt),
    memoryUse: async () => residentBytesOf(busy),
    async releaseJob(job) {
      const killing = killIdle((process) => process.job === job && !process.handle.isClean);
      await Promise.all([killing, spaces.release(job), folder.releaseJob(job)]);
    },
    async close() {
      await Promise.all([killIdle(() => true), spaces.release()]).finally(() => folder.close());
    },
  };
}

/** Whether a job's reduces start only once all its maps have ended. */
function reducesFollowMaps({ conf, maps }: LocalJob): boolean {
  const { share } = readSettings({ share: jobControlSettings.slowStart }, conf);
  return maps === 1 || share === 1;
}

/** How many of a job's attempts one process may run. */
function attemptsPerProcess({ conf }: LocalJob): number {
  const { most } = readSettings({ most: jobSettings.tasksPerProcess }, conf);
  return most < 0 ? Infinity : most;
}
