import {
  readSettings,
  reporter,
  resolvePath,
  type Address,
  type Environment,
  type QualifiedPath,
  type Scheduler,
} from '@howdah/contracts';
import { serve, type ClusterSecret } from '@howdah/rpc';
import { interval } from 'rxjs';
import { trackerSettings } from '../control-settings.js';
import { childOf, type Connect } from '../paths.js';
import { Queues, withQueuesOf } from './admission/queues.js';
import type { JobTrackerContext } from './context.js';
import { Dispatcher } from './dispatcher.js';
import { JobLifecycle } from './job-lifecycle.js';
import { adminService } from './services/admin-service.js';
import { Reception } from './services/reception.js';
import { submissionService } from './services/submission-service.js';
import { trackerService } from './services/tracker-service.js';
import { JobHistory } from './store/history.js';
import { Patience } from './store/patience.js';
import { SystemFolder } from './store/system-folder.js';

/** The JobTracker's own folder, on the file system on which jobs are staged. */
const HOME = '/mapred';

/** What a JobTracker is made of. */
export interface JobTrackerOptions {
  /** What callers must prove. */
  readonly secret: ClusterSecret;
  /** Decides which tasks run where. */
  readonly scheduler: Scheduler;
  /** Reaches the file systems, as each job's user. */
  readonly connect: Connect;
  /** A job's files are staged in `<stagingRoot>/<user>/.staging/<job id>`. */
  readonly stagingRoot: QualifiedPath;
  /** Where to listen; a free address by default. */
  readonly address?: Address;
}

/** A running JobTracker. */
export interface JobTracker {
  /** Where clients and TaskTrackers reach it. */
  readonly address: Address;
  /**
   * Stops. The next JobTracker on the same HDFS resumes its jobs, unless `killJobs` is set: then
   * they end here, and their output is removed.
   */
  stop(options?: { readonly killJobs?: boolean }): Promise<void>;
}

/**
 * Starts the master of MapReduce: a thin shell that joins RPC and a timer to the `Dispatcher`.
 * It keeps trying HDFS, which need not be up yet.
 */
export async function startJobTracker(
  environment: Environment,
  options: JobTrackerOptions,
): Promise<JobTracker> {
  const { clock } = environment;
  const { secret, address } = options;
  const context = assemble(environment, options);
  const { dispatcher } = context;
  const lifecycle = new JobLifecycle(context);
  const reception = new Reception(context, lifecycle);
  const services = [submissionService, adminService, trackerService].map((service) =>
    service(reception),
  );
  const server = await serve(environment, { secret, name: 'jobtracker', address }, services);
  // Only now that it holds the address can it be sure that the jobs are not another's.
  lifecycle.start();
  const ticking = interval(dispatcher.tickMs, clock).subscribe(() => dispatcher.tick(clock.now()));
  return {
    address: server.address,
    async stop({ killJobs = false } = {}) {
      ticking.unsubscribe();
      await lifecycle.stop(killJobs);
      await server.close();
    },
  };
}

function assemble(
  environment: Environment,
  { secret, scheduler, connect, stagingRoot }: JobTrackerOptions,
): JobTrackerContext {
  const { clock, random, conf } = environment;
  const settings = readSettings(trackerSettings, withQueuesOf(scheduler, conf));
  const report = reporter(environment, 'jobtracker');
  const queues = new Queues(conf, settings, secret.owner);
  const home = { ...stagingRoot, path: HOME };
  const system = new SystemFolder(childOf(home, 'system'), secret.owner, connect);
  return {
    dispatcher: new Dispatcher(scheduler, settings, report),
    history: new JobHistory(
      system.fileSystem,
      childOf(home, 'history').path,
      settings.maxHistoryJobs,
    ),
    patience: new Patience(clock, report),
    stagingDir: (user, job) => ({
      ...stagingRoot,
      path: resolvePath(stagingRoot.path, `${user}/.staging/${job}`),
    }),
    scheduler,
    queues,
    system,
    settings,
    connect,
    clock,
    random,
    report,
  };
}
