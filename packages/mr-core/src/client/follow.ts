import {
  hasCode,
  HowdahError,
  messageOf,
  type Clock,
  type JobId,
  type QualifiedPath,
  type RemoteLogins,
} from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import type { Stub } from '@howdah/rpc';
import { isAway } from '../outages.js';
import type { JobStatus, JobSubmissionProtocol } from '../protocols.js';
import { stoppedEarly } from './stopping.js';

const RETRY_MS = 250;

/** Where a client is about to put a job's data. It removes that itself, unless it dies first. */
export interface StagedJob {
  /** The job's id. */
  readonly job: JobId;
  /** The folder for its files, and the one for what it may hand to the next job of a chain. */
  readonly paths: readonly QualifiedPath[];
}

/** How to follow a job. */
export interface WatchOptions {
  /** Called whenever the job's status changes. */
  readonly onStatus?: (status: JobStatus) => void;
  /** Called when the JobTracker has gone, and the client starts to wait for it. */
  readonly onTrouble?: (message: string) => void;
  /** Awaited before anything is staged for a job. */
  readonly beforeStaging?: (staged: StagedJob) => Promise<void>;
  /** Kills the job. It then leaves no output. */
  readonly signal?: AbortSignal;
  /** Wraps each run of the job's own code in the client, where it may spin and never see `signal`. */
  readonly aroundJobCode?: <T>(work: () => Promise<T>) => Promise<T>;
}

/** Runs some of the job's own code in the client. The job has no output folder at such times. */
export function runJobCode<T>(watch: WatchOptions, work: () => Promise<T>): Promise<T> {
  return watch.aroundJobCode?.(work) ?? work();
}

/** A job that failed or was killed. */
export class JobFailure extends HowdahError {
  /** What to give as `replay` to run alone the task that failed the job, if one did. */
  readonly replay?: string;

  constructor(
    /** Its last status. */
    readonly status: JobStatus,
    stage: number,
  ) {
    const hasFailed = status.state === 'FAILED';
    super(
      hasFailed ? 'JOB_FAILED' : 'JOB_KILLED',
      `${status.job} ${hasFailed ? 'failed' : 'was killed'}: ${status.diagnostics}`,
    );
    const task = status.failedTask?.split('_').slice(3).join('_');
    this.replay = task && (stage === 0 ? task : `${stage + 1}:${task}`);
  }
}

/** A client's line to the JobTracker, which it keeps through a restart of the JobTracker. */
export class JobFollower {
  constructor(
    private readonly jobTracker: Stub<typeof JobSubmissionProtocol>,
    private readonly clock: Clock,
    private readonly patienceMs: number,
    private readonly watch: WatchOptions,
  ) {}

  /** Gets a job its id. A JobTracker that has never answered is more likely stopped than restarting. */
  newJobId(hasAnswered: boolean): Promise<{ job: JobId; stagingDir: QualifiedPath }> {
    const ask = (): Promise<{ job: JobId; stagingDir: QualifiedPath }> =>
      this.jobTracker.getNewJobId({}, { signal: this.watch.signal });
    return ask().catch((error: unknown) => {
      if (hasCode(error, 'CANCELLED')) throw stoppedEarly();
      if (!isAway(error) || (!hasAnswered && hasCode(error, 'CONNECTION_REFUSED'))) throw error;
      return this.persist(undefined, ask);
    });
  }

  /** Submits a job whose files are staged. Doing so twice does no harm. */
  submit(job: JobId, logins: RemoteLogins): Promise<void> {
    return this.persist(job, () => this.jobTracker.submitJob({ job, logins }));
  }

  /** Resolves to the job's last status. */
  async follow(job: JobId): Promise<JobStatus> {
    const { onStatus, signal } = this.watch;
    // If the JobTracker is out of reach, the loop below says so.
    const kill = (): void => void this.jobTracker.killJob({ job }).catch(() => undefined);
    if (signal?.aborted) kill();
    signal?.addEventListener('abort', kill);
    try {
      for (let version = -1; ;) {
        // A JobTracker that has restarted counts versions afresh.
        const status = await this.persist(job, (isRetry) =>
          this.jobTracker.getJobStatus({ job, afterVersion: isRetry ? -1 : version }),
        );
        if (status.version !== version) onStatus?.(status);
        version = status.version;
        if (status.state !== 'PREP' && status.state !== 'RUNNING') return status;
      }
    } finally {
      signal?.removeEventListener('abort', kill);
    }
  }

  private async persist<T>(
    job: JobId | undefined,
    call: (isRetry: boolean) => Promise<T>,
  ): Promise<T> {
    const { clock, patienceMs, watch } = this;
    for (let lostMs: number | undefined; ; await sleep(clock, RETRY_MS, watch.signal)) {
      try {
        return await call(lostMs !== undefined);
      } catch (error) {
        if (!isAway(error)) throw error;
        if (lostMs === undefined)
          watch.onTrouble?.('Lost the JobTracker. Waiting for it to come back.');
        lostMs ??= clock.now();
        if (clock.now() - lostMs < patienceMs && !watch.signal?.aborted) continue;
        const outlook = job
          ? `${job} may go on when it is back: see \`howdah job -status ${job}\`.`
          : 'The job was not submitted.';
        throw new HowdahError(
          'CONNECTION_LOST',
          `The JobTracker is out of reach. ${messageOf(error)} ${outlook}`,
        );
      }
    }
  }
}
