import { join } from 'node:path';
import type { LauncherContext } from '@howdah/cluster';
import { HowdahError, jobOf, type JobId, type TaskLauncher } from '@howdah/contracts';
import {
  inProcessDiskLauncher,
  launcherSharing,
  type LauncherFactory,
  type ProcessListeners,
  type TaskProcesses,
} from '@howdah/launcher-process';
import type { TaskJvms } from '@howdah/launcher-jvm';
import { withJavaJobs } from '@howdah/launcher-jvm/routing';
import type { JobLoader } from '@howdah/mr-core';

/** What decides where an embedded cluster's tasks run. */
export interface LauncherChoice extends Pick<ProcessListeners, 'onOutput'> {
  /** The cluster's folder. */
  readonly directory: string;
  /** The transport's module, if another process could load it and reach this one. */
  readonly transport?: string;
  /** Knows which jobs were given as objects. */
  readonly loader: JobLoader;
  /** Starts the task processes of all its nodes. */
  readonly processes: TaskProcesses;
  /** The JVMs of all its nodes, if they may share them. */
  readonly jvms?: TaskJvms;
  /** Where jobs also find the files that they read by relative paths. */
  readonly callerDirectory?: string;
  /** Whether a task process may serve one job after another. */
  readonly passesProcessesOn?: boolean;
  /** Given if reduces may read map output from its files. Each node's launcher adds its folder. */
  readonly trackerFolders?: string[];
  /** The user's own choice, which then runs every task. */
  readonly own?: LauncherFactory;
}

/** The launcher of one node of an embedded cluster. */
export function embeddedLauncher(choice: LauncherChoice, node: LauncherContext): TaskLauncher {
  const directory = join(choice.directory, `tasktracker-${node.location.host}`);
  choice.trackerFolders?.push(directory);
  const launcher = javaScriptLauncher({ ...choice, directory }, node);
  if (choice.own) return launcher;
  return withJavaJobs(launcher, async () =>
    (await import('@howdah/launcher-jvm')).jvmLauncher({
      directory: join(directory, 'java'),
      clock: node.environment.clock,
      connect: node.connect,
      onOutput: choice.onOutput,
      sharedJvms: choice.jvms,
    }),
  );
}

/**
 * Runs tasks in child processes if the job and the transport allow that, and otherwise in this
 * process.
 */
function javaScriptLauncher(choice: LauncherChoice, node: LauncherContext): TaskLauncher {
  const { directory, transport, loader, onOutput, processes, own, callerDirectory } = choice;
  const { location, environment, connect, nameNode, credentialsOf } = node;
  const { clock, events } = environment;
  if (own) {
    if (!transport) {
      const problem =
        'A launcher of your own needs a transport that is given by name and reaches other processes, such as "tcp".';
      throw new HowdahError('INVALID_ARGUMENT', problem);
    }
    const parts = { directory, location, clock, events, connect, loader, transport, credentialsOf };
    return own({ ...parts, nameNode: () => nameNode });
  }
  const inside = inProcessDiskLauncher({
    clock,
    connect,
    loader,
    onOutput,
    directory: join(directory, 'in-process'),
  });
  if (!transport) return inside;

  const outside = launcherSharing(processes, {
    directory,
    transport,
    location,
    credentialsOf,
    events,
    onOutput,
    callerDirectory,
    passesProcessesOn: choice.passesProcessesOn,
    trackerFolders: choice.trackerFolders,
    nameNode: () => nameNode,
  });
  const objectJobs = new Set<JobId>();
  const launcherOf = (job: JobId): TaskLauncher => (objectJobs.has(job) ? inside : outside);
  return {
    run(job, ...rest) {
      if (loader.holds(job.bundle)) objectJobs.add(job.id);
      return launcherOf(job.id).run(job, ...rest);
    },
    mapOutput: (attempt, partition) => launcherOf(jobOf(attempt)).mapOutput(attempt, partition),
    taskLog: async (attempt) => (await outside.taskLog?.(attempt)) ?? inside.taskLog?.(attempt),
    memoryUse: outside.memoryUse,
    releaseJob: (job) =>
      launcherOf(job)
        .releaseJob(job)
        .finally(() => objectJobs.delete(job)),
    async close() {
      await Promise.all([inside.close(), outside.close()]);
    },
  };
}
