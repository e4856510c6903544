import type { AttemptId, Clock, TaskLauncher } from '@howdah/contracts';
import type { JobLoader } from '../job/loader.js';
import type { Connect } from '../paths.js';
import { TaskRunner } from '../task/task-runner.js';
import { AttemptSpaces } from './attempt-spaces.js';
import { memoryScratch } from './memory-scratch.js';
import type { Scratch } from './scratch.js';

/** What an in-process launcher is made of. */
export interface InProcessOptions {
  /** The time. */
  readonly clock: Clock;
  /** Reaches the cluster from the TaskTracker's node. */
  readonly connect: Connect;
  /** Turns bundles into jobs. */
  readonly loader: JobLoader;
  /** Makes an attempt's scratch space; in memory by default. */
  readonly scratch?: (attempt: AttemptId) => Scratch | Promise<Scratch>;
}

/**
 * Runs attempts in the TaskTracker's own process. That works on any transport, in a simulation and
 * in a browser; but a job that spins or exits takes the TaskTracker with it.
 */
export function inProcessLauncher({
  clock,
  connect,
  loader,
  scratch = memoryScratch,
}: InProcessOptions): TaskLauncher {
  const spaces = new AttemptSpaces(scratch);
  const runner = new TaskRunner(loader);
  return {
    run: (local, spec, umbilical, signal) =>
      spaces.use(spec, async (scratch) => {
        const access = connect(local.user, local.conf);
        await runner
          .run({ local, spec, umbilical, scratch, access, clock, signal })
          .finally(() => access.close());
      }),
    mapOutput: (attempt, partition) => spaces.mapOutput(attempt, partition),
    releaseJob(job) {
      runner.release();
      return spaces.release(job);
    },
    close: () => spaces.release(),
  };
}
