import {
  HowdahError,
  reporter,
  resolvePath,
  type Address,
  type Clock,
  type Environment,
  type JobId,
  type QualifiedPath,
  type Scheduler,
} from '@howdah/contracts';
import { implement, serve, type ClusterSecret, type Signal } from '@howdah/rpc';
import { jobId } from '../ids.js';
import type { Connect } from '../paths.js';
import { InterTrackerProtocol, JobSubmissionProtocol, LONG_POLL_MS } from '../protocols.js';
import { Dispatcher } from './dispatcher.js';
import type { JobInProgress } from './job-in-progress.js';
import { JobLifecycle } from './job-lifecycle.js';

const MAX_COMPLETIONS_PER_CALL = 1000;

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
  /** Kills its jobs and stops. */
  stop(): Promise<void>;
}

/** Starts the master of MapReduce: a thin shell that joins RPC to the {@link Dispatcher}. */
export async function startJobTracker(
  environment: Environment,
  { secret, scheduler, connect, stagingRoot, address }: JobTrackerOptions,
): Promise<JobTracker> {
  const { clock } = environment;
  const report = reporter(environment, 'jobtracker');
  const dispatcher = new Dispatcher(scheduler, report);
  const lifecycle = new JobLifecycle({ dispatcher, scheduler, connect, clock, report });
  const startedMs = clock.now();
  let jobCount = 0;

  function stagingDir(user: string, job: JobId): QualifiedPath {
    return { ...stagingRoot, path: resolvePath(stagingRoot.path, `${user}/.staging/${job}`) };
  }

  function running(id: JobId): JobInProgress {
    const job = dispatcher.jobs.get(id);
    if (!job) throw new HowdahError('NOT_FOUND', `There is no running job ${id}.`);
    return job;
  }

  const clients = implement(JobSubmissionProtocol, {
    getNewJobId(_request, { user }) {
      const job = jobId(startedMs, ++jobCount);
      return { job, stagingDir: stagingDir(user, job) };
    },
    async submitJob({ job }, { user }) {
      if (dispatcher.jobs.has(job) || lifecycle.retired.has(job)) {
        throw new HowdahError('ALREADY_EXISTS', `${job} has been submitted before.`);
      }
      await lifecycle.submit(job, user, stagingDir(user, job));
    },
    async getJobStatus({ job: id, afterVersion }, { signal }) {
      const retired = lifecycle.retired.get(id);
      if (retired) return retired;
      const job = running(id);
      await longPoll(clock, job.changed, () => job.version > afterVersion, signal);
      return job.status();
    },
    killJob({ job: id }, { user }) {
      if (lifecycle.retired.has(id)) return;
      const job = running(id);
      if (user !== job.submission.user && user !== secret.owner) {
        throw new HowdahError('PERMISSION_DENIED', `${id} belongs to ${job.submission.user}.`);
      }
      dispatcher.decide(job, { state: 'KILLED', reason: `${user} stopped it.` });
    },
  });

  const trackers = implement(
    InterTrackerProtocol,
    {
      heartbeat: (beat) => dispatcher.heartbeat(beat, clock.now()),
      async awaitOrders({ host }, { signal }) {
        const tracker = dispatcher.trackers.get(host);
        if (!tracker) throw new HowdahError('NOT_FOUND', `${host} has sent no heartbeat.`);
        await longPoll(clock, tracker.bell, () => tracker.hasOrders, signal);
        tracker.hasOrders = false;
      },
      async getMapCompletions({ job: id, from }, { signal }) {
        const { changed, mapCompletions } = running(id);
        await longPoll(clock, changed, () => mapCompletions.length > from, signal);
        return mapCompletions.slice(from, from + MAX_COMPLETIONS_PER_CALL);
      },
    },
    { ownerOnly: true },
  );

  const server = await serve(environment, { secret, name: 'jobtracker', address }, [
    clients,
    trackers,
  ]);
  return {
    address: server.address,
    async stop() {
      await lifecycle.stop();
      await server.close();
    },
  };
}

/** Waits for news, but not so long that the caller would think us dead. */
async function longPoll(
  clock: Clock,
  changed: Signal,
  hasNews: () => boolean,
  caller: AbortSignal,
): Promise<void> {
  if (hasNews()) return;
  let isLate = false;
  const timer = clock.schedule(() => {
    isLate = true;
    changed.notify();
  }, LONG_POLL_MS);
  await changed.until(() => isLate || hasNews(), caller).finally(() => timer.unsubscribe());
}
