import {
  formatPath,
  hasCode,
  HowdahError,
  isAttemptId,
  isJobId,
  jobOf,
  messageOf,
  parsePath,
  type AttemptId,
  type JobId,
  type Priority,
  type QualifiedPath,
} from '@howdah/contracts';
import type { RpcClient, Stub, Target } from '@howdah/rpc';
import {
  ATTEMPTS_PER_PAGE,
  JobAdminProtocol,
  TaskLogProtocol,
  type AttemptRecord,
  type JobList,
  type JobListing,
  type QueueInfo,
  type ShareReport,
  type TrackerInfo,
} from '../admin-protocol.js';
import { isDaemonUnavailable } from '../transient-errors.js';
import type { Access } from '../access.js';
import { JobSubmissionProtocol, type JobStatus } from '../protocols.js';

const LOG_TIMEOUT_MS = 10_000;

/** What an attempt has printed, if its TaskTracker still has it. */
export interface TaskLog {
  readonly attempt: AttemptId;
  readonly host: string;
  /** Its standard output and standard error, within `mapred.userlog.limit.kb`. */
  readonly text?: string;
  /** Why its TaskTracker could not be asked. */
  readonly problem?: string;
  /** Whether it has ended, and its TaskTracker no longer has the log. */
  readonly isLost: boolean;
}

/** The options of a {@link JobAdmin}. */
export interface JobAdminOptions {
  /** Connects to the cluster as the user. Each method opens and closes its own connection. */
  readonly connect: () => Access;
  /** The JobTracker's address, or a function that looks it up. */
  readonly jobTracker: Target;
  readonly workingDirectories: readonly QualifiedPath[];
}

type JobTracker = Stub<typeof JobAdminProtocol> & Stub<typeof JobSubmissionProtocol>;

/**
 * Lists a cluster's jobs, trackers and queues, and controls its jobs, as `howdah job` and
 * `howdah queue` do. Anyone may list them and see a status. The other methods are for a job's user,
 * its queue's administrators and the cluster's owner. A cluster's client has one as `jobs`.
 *
 * @example
 * ```ts
 * for (const { job, priority } of await cluster.jobs.list()) {
 *   if (priority === 'VERY_LOW') await cluster.jobs.kill(job);
 * }
 * ```
 *
 * @see [Controlling jobs](manual:job-control)
 * @see [MR-15](manual:spec/mapreduce#mr-15)
 * @see [MR-28](manual:spec/mapreduce#mr-28)
 */
export class JobAdmin {
  constructor(private readonly options: JobAdminOptions) {}

  /** The jobs that have not ended, oldest first; with `all`, those in the history too. */
  async list(options: { readonly all?: boolean } = {}): Promise<JobListing[]> {
    return (await this.listWithUnreadable(options)).jobs;
  }

  /** Like {@link list}, and also the jobs whose record in the history is damaged. */
  listWithUnreadable({ all = false }: { readonly all?: boolean } = {}): Promise<JobList> {
    return this.call((jobTracker) => jobTracker.listJobs({ withEnded: all }));
  }

  /** The state, progress and counters of a job that is running or is in the history. */
  status(job: JobId): Promise<JobStatus> {
    return this.call((jobTracker) =>
      jobTracker.getJobStatus({ job: checkJobId(job), afterVersion: -1 }),
    );
  }

  /**
   * The last job that was given `output` as its output folder.
   * @throws `NOT_FOUND`
   */
  async findByOutput(output: string): Promise<JobId> {
    const wanted = formatPath(parsePath(output, this.options.workingDirectories));
    const found = (await this.list({ all: true })).findLast(
      (job) => formatPath(job.output) === wanted,
    );
    if (found) return found.job;
    throw new HowdahError('NOT_FOUND', `No job in the history has the output ${wanted}.`);
  }

  /** Kills a job, and resolves to its last status. It may have ended otherwise just before. */
  kill(job: JobId): Promise<JobStatus> {
    return this.call(async (jobTracker) => {
      await jobTracker.killJob({ job: checkJobId(job) });
      // Only the job's end is durable: a JobTracker that restarts before it would resume the job.
      for (let afterVersion = -1; ;) {
        const status = await jobTracker.getJobStatus({ job, afterVersion });
        if (status.finishedMs !== undefined) return status;
        afterVersion = status.version;
      }
    });
  }

  /** Changes the priority of a running job. The change survives a restart of the JobTracker. */
  setPriority(job: JobId, priority: Priority): Promise<void> {
    return this.call((jobTracker) => jobTracker.setPriority({ job: checkJobId(job), priority }));
  }

  /** A job's attempts, in the order in which they were launched. */
  attempts(job: JobId): Promise<AttemptRecord[]> {
    return this.call((jobTracker) => attemptsOf(jobTracker, checkJobId(job)));
  }

  /** Ends a running attempt, or discards a finished map's output. Its task runs again, and no failure is counted. */
  killAttempt(attempt: AttemptId): Promise<void> {
    return this.call((jobTracker) =>
      jobTracker.endAttempt({ attempt: checkAttemptId(attempt), as: 'KILLED' }),
    );
  }

  /** Ends a running attempt, and counts that as a failure of its task. */
  failAttempt(attempt: AttemptId): Promise<void> {
    return this.call((jobTracker) =>
      jobTracker.endAttempt({ attempt: checkAttemptId(attempt), as: 'FAILED' }),
    );
  }

  /**
   * The log of one attempt, or of each attempt of a job, from the TaskTrackers that ran them.
   * @throws `NOT_FOUND`
   */
  async *logs(id: JobId | AttemptId): AsyncGenerator<TaskLog, void> {
    const job = id.startsWith('attempt') ? jobOf(checkAttemptId(id)) : checkJobId(id);
    const attempts = (await this.attempts(job)).filter(
      ({ attempt }) => id === job || id === attempt,
    );
    if (id !== job && attempts.length === 0)
      throw new HowdahError('NOT_FOUND', `${job} has no record of ${id}.`);
    const addresses = new Map((await this.trackers()).map(({ host, address }) => [host, address]));
    const access = this.options.connect();
    try {
      for (const { attempt, host, finishedMs } of attempts) {
        const log = await fetchLog(access.rpc, addresses.get(host), attempt);
        // Do not wait again for a tracker that did not answer.
        if (log.problem) addresses.delete(host);
        // An attempt that has only just been assigned has no log yet.
        const isLost = finishedMs !== undefined && log.text === undefined && !log.problem;
        yield { attempt, host, ...log, isLost };
      }
    } finally {
      access.close();
    }
  }

  /** The live TaskTrackers, with their free slots. */
  trackers(): Promise<TrackerInfo[]> {
    return this.call((jobTracker) => jobTracker.listTrackers({}));
  }

  /** The queues, and what this user may do in each. */
  queues(): Promise<QueueInfo[]> {
    return this.call((jobTracker) => jobTracker.listQueues({}));
  }

  /** The slots that each pool or queue should have, holds and could use. */
  shares(): Promise<ShareReport[]> {
    return this.call((jobTracker) => jobTracker.listShares({}));
  }

  private async call<T>(request: (jobTracker: JobTracker) => Promise<T>): Promise<T> {
    const { connect, jobTracker } = this.options;
    const access = connect();
    try {
      const { rpc } = access;
      return await request({
        ...rpc.stub(JobAdminProtocol, jobTracker),
        ...rpc.stub(JobSubmissionProtocol, jobTracker),
      });
    } catch (cause) {
      if (!hasCode(cause, 'CONNECTION_REFUSED', 'CONNECTION_LOST')) throw cause;
      const { code, message } = cause as HowdahError;
      throw new HowdahError(code, `The JobTracker does not answer. ${message}`, { cause });
    } finally {
      access.close();
    }
  }
}

async function attemptsOf(jobTracker: JobTracker, job: JobId): Promise<AttemptRecord[]> {
  const pages: AttemptRecord[][] = [];
  do pages.push(await jobTracker.listAttempts({ job, from: pages.length * ATTEMPTS_PER_PAGE }));
  while (pages.at(-1)?.length === ATTEMPTS_PER_PAGE);
  return pages.flat();
}

async function fetchLog(
  rpc: RpcClient,
  address: string | undefined,
  attempt: AttemptId,
): Promise<Pick<TaskLog, 'text' | 'problem'>> {
  const problem = 'Its TaskTracker does not answer.';
  if (address === undefined) return { problem };
  try {
    const tracker = rpc.stub(TaskLogProtocol, address);
    const channel = await tracker.getTaskLog({ attempt }, { timeoutMs: LOG_TIMEOUT_MS });
    const pieces: string[] = [];
    for await (const piece of channel.items(LOG_TIMEOUT_MS)) pieces.push(piece);
    return pieces.length > 0 ? { text: pieces.join('') } : {};
  } catch (error) {
    if (!isDaemonUnavailable(error)) throw error;
    return { problem: `${problem} ${messageOf(error)}` };
  }
}

function checkJobId(id: string): JobId {
  if (isJobId(id)) return id;
  throw new HowdahError(
    'INVALID_ARGUMENT',
    `"${id}" is not a job id, such as job_202601311200_0001.`,
  );
}

function checkAttemptId(id: string): AttemptId {
  if (isAttemptId(id)) return id;
  const example = 'attempt_202601311200_0001_m_000000_0';
  throw new HowdahError('INVALID_ARGUMENT', `"${id}" is not an attempt id, such as ${example}.`);
}
