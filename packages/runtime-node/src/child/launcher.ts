import { join } from 'node:path';
import type {
  Address,
  JobId,
  LocalJob,
  NodeLocation,
  TaskLauncher,
  TaskType,
} from '@howdah/contracts';
import { AttemptSpaces, readJobSettings } from '@howdah/mr-core';
import type { Credentials } from '@howdah/rpc';
import { DiskScratch } from '../disk-scratch.js';
import { TaskProcessHandle, type ProcessListeners } from './task-process-handle.js';

export type { ProcessListeners };

/** What a child-process launcher is made of. */
export interface ChildProcessOptions extends ProcessListeners {
  /** A folder of its own, for the attempts' folders. */
  readonly directory: string;
  /** The transport's module, from `resolveAdapter`. */
  readonly transport: string;
  /** Looks up where the NameNode is. */
  readonly nameNode: () => Address | Promise<Address>;
  /** The TaskTracker's place, which its tasks share. */
  readonly location: NodeLocation;
  /** The credentials of a job's user. */
  readonly credentialsOf: (user: string) => Credentials;
}

/** A process between two attempts. */
interface Idle {
  readonly job: JobId;
  readonly type: TaskType;
  readonly handle: TaskProcessHandle;
}

/**
 * Runs each attempt in a child process, so that no job can harm its TaskTracker. A process whose
 * attempt succeeded waits for the next of the same job and type, with its code already hot.
 */
export function childProcessLauncher(options: ChildProcessOptions): TaskLauncher {
  const spaces = new AttemptSpaces((attempt) =>
    DiskScratch.create(join(options.directory, attempt)),
  );
  const idle = new Set<Idle>();

  async function dismiss(isUnwanted: (process: Idle) => boolean): Promise<void> {
    const unwanted = [...idle].filter(isUnwanted);
    for (const process of unwanted) idle.delete(process);
    await Promise.all(unwanted.map(({ handle }) => handle.kill()));
  }

  async function processFor(job: LocalJob, type: TaskType): Promise<TaskProcessHandle> {
    for (const process of idle) {
      if (process.job !== job.id || process.type !== type || process.handle.hasExited) continue;
      idle.delete(process);
      return process.handle;
    }
    // The slot passes to this job, so there are never more processes than slots.
    await dismiss((process) => process.type === type);
    const { transport, location, credentialsOf } = options;
    const cluster = {
      transport,
      location,
      nameNode: await options.nameNode(),
      credentials: credentialsOf(job.user),
    };
    return new TaskProcessHandle(job, cluster, options);
  }

  return {
    run: (job, task, umbilical, signal) =>
      spaces.use(task, async ({ directory }) => {
        const handle = await processFor(job, task.type);
        await handle.execute(task, directory, umbilical, signal);
        const { tasksPerProcess } = readJobSettings(job.conf);
        if (tasksPerProcess >= 0 && handle.attemptCount >= tasksPerProcess) await handle.kill();
        else idle.add({ job: job.id, type: task.type, handle });
      }),
    mapOutput: (attempt, partition) => spaces.mapOutput(attempt, partition),
    async releaseJob(job) {
      await Promise.all([dismiss((process) => process.job === job), spaces.release(job)]);
    },
    async close() {
      await Promise.all([dismiss(() => true), spaces.release()]);
    },
  };
}
