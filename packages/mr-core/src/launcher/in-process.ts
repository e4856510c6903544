import { HowdahError, type AttemptId, type Clock, type TaskLauncher } from '@howdah/contracts';
import type { JobLoader } from '../job/loader.js';
import { taskVariables } from '../keys/environment.js';
import type { Connect } from '../access.js';
import { TaskRunner } from '../task/task-runner.js';
import type { Attempt } from '../task/task.js';
import { AttemptSpaces } from './attempt-spaces.js';
import { memoryScratch } from './memory-scratch.js';
import type { Scratch } from './scratch.js';

/** What an attempt has only where there are local files. */
export type LocalFiles = Pick<Attempt, 'cachedFiles' | 'workDirectory' | 'log'>;

/** The options of {@link inProcessLauncher}. */
export interface InProcessOptions<Space extends Scratch = Scratch> {
  readonly clock: Clock;
  /** Reaches the cluster from the TaskTracker's node. */
  readonly connect: Connect;
  /** Turns bundles into jobs. */
  readonly loader: JobLoader;
  /** Makes an attempt's scratch space; in memory by default. */
  readonly scratch?: (attempt: AttemptId) => Space | Promise<Space>;
  /** Gets an attempt's local files ready, calls `run` with them, and cleans up. By default it has none. */
  readonly localize?: (
    attempt: Attempt,
    scratch: Space,
    run: (localFiles: LocalFiles) => Promise<void>,
  ) => Promise<void>;
}

/**
 * Runs attempts in the TaskTracker's own process. That works on any transport, in a simulation and
 * in a browser; but a job that loops for ever or exits also stops the TaskTracker.
 *
 * @example
 * ```ts
 * const launcher = inProcessLauncher({ clock, connect, loader: new JobLoader() });
 * ```
 *
 * @see [Writing adapters](manual:adapters)
 * @see [The clauses, from LAUNCH-1](manual:spec/launcher#launch-1)
 */
export function inProcessLauncher<Space extends Scratch>({
  clock,
  connect,
  loader,
  scratch = memoryScratch as () => Space,
  localize = (_attempt, _scratch, run) => run({}),
}: InProcessOptions<Space>): TaskLauncher {
  const spaces = new AttemptSpaces(scratch);
  const runner = new TaskRunner(loader);
  return {
    run: (local, spec, umbilical, signal) =>
      spaces.use(spec, async (scratch) => {
        const [variable] = taskVariables(local.conf, spec.type);
        if (variable) throw sharedEnvironment(variable[0]);
        const access = connect(local.user, local.conf, local.logins);
        const attempt = { local, spec, umbilical, scratch, access, clock, signal };
        await localize(attempt, scratch, (localFiles) =>
          runner.run({ ...attempt, ...localFiles }),
        ).finally(() => access.close());
      }),
    mapOutput: (attempt, partition) => spaces.mapOutput(attempt, partition),
    releaseJob(job) {
      runner.release();
      return spaces.release(job);
    },
    close: () => spaces.release(),
  };
}

function sharedEnvironment(name: string): HowdahError {
  const problem = `The job sets the variable ${name}, but its tasks have no process of their own.`;
  const remedy =
    'Run it from a file on the tcp transport, or leave out mapred.child.env and its like.';
  return new HowdahError('UNSUPPORTED', `${problem} ${remedy}`);
}
