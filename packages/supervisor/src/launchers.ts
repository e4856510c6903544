import { join } from 'node:path';
import type { LauncherContext } from '@howdah/cluster';
import type { JobId, TaskLauncher } from '@howdah/contracts';
import { jobOf, type JobLoader } from '@howdah/mr-core';
import {
  childProcessLauncher,
  inProcessDiskLauncher,
  type ProcessListeners,
} from '@howdah/runtime-node';

/** What decides where an embedded cluster's tasks run. */
export interface LauncherChoice extends Pick<ProcessListeners, 'onOutput'> {
  /** The cluster's folder. */
  readonly directory: string;
  /** The transport's module, if another process could load it and reach this one. */
  readonly transport?: string;
  /** Knows which jobs were given as objects. */
  readonly loader: JobLoader;
}

/** Child processes for whatever can leave this process, and this process for the rest. */
export function embeddedLauncher(choice: LauncherChoice, node: LauncherContext): TaskLauncher {
  const { transport, loader, onOutput } = choice;
  const { location, environment, connect, nameNode, credentialsOf } = node;
  const directory = join(choice.directory, `tasktracker-${location.host}`);
  const inside = inProcessDiskLauncher({
    clock: environment.clock,
    connect,
    loader,
    onOutput,
    directory: join(directory, 'in-process'),
  });
  if (!transport) return inside;

  const { events } = environment;
  const outside = childProcessLauncher({
    directory,
    transport,
    location,
    credentialsOf,
    events,
    onOutput,
    nameNode: () => nameNode,
  });
  const heldJobs = new Set<JobId>();
  const launcherOf = (job: JobId): TaskLauncher => (heldJobs.has(job) ? inside : outside);
  return {
    run(job, ...rest) {
      if (loader.holds(job.bundle)) heldJobs.add(job.id);
      return launcherOf(job.id).run(job, ...rest);
    },
    mapOutput: (attempt, partition) => launcherOf(jobOf(attempt)).mapOutput(attempt, partition),
    taskLog: async (attempt) => (await outside.taskLog?.(attempt)) ?? inside.taskLog?.(attempt),
    memoryUse: outside.memoryUse,
    releaseJob: (job) =>
      launcherOf(job)
        .releaseJob(job)
        .finally(() => heldJobs.delete(job)),
    async close() {
      await Promise.all([inside.close(), outside.close()]);
    },
  };
}
