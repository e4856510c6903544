import {
  HowdahError,
  messageOf,
  type Clock,
  type JobId,
  type LocalJob,
  type MapCompletion,
  type Reporter,
  type TaskLauncher,
  type TaskSpec,
  type Umbilical,
} from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import { isClusterUnavailable } from '../transient-errors.js';
import { isPermanent } from '../permanent-failures.js';
import {
  firstReport,
  type AttemptLimits,
  type AttemptReport,
  type FetchFailureReport,
  type LaunchAction,
} from '../protocols.js';
import { TaskTimeout } from './task-timeout.js';

const MAX_DIAGNOSTICS_LENGTH = 8192;
const MAX_REASON_LENGTH = 500;

/** What an attempt needs of its TaskTracker. */
export interface AttemptHost {
  readonly launcher: TaskLauncher;
  readonly clock: Clock;
  readonly report: Reporter;
  /** Waits for finished maps of a job, from number `from` on. */
  mapCompletions(job: JobId, from: number, signal: AbortSignal): Promise<readonly MapCompletion[]>;
  /** Has the TaskTracker send a heartbeat now. */
  requestHeartbeat(): void;
}

/** One attempt on this TaskTracker: the tracker's end of the umbilical, over which the task reports. */
export class LocalAttempt {
  readonly spec: TaskSpec;
  readonly limits: AttemptLimits;
  /** Resolves once it has ended, however it ends. */
  readonly ended: Promise<void>;
  /** What the next heartbeat says of it. */
  status: AttemptReport;

  private readonly killing = new AbortController();
  private readonly changed = new Signal();
  private readonly timeout: TaskTimeout;
  /** The last failed copy of each map's output, since the last heartbeat. */
  private readonly fetchFailures = new Map<string, FetchFailureReport>();
  private mayCommit = false;
  /** Set if this tracker has failed it for its timeout or its memory limit: the message for the user. */
  private brokenLimit?: string;

  /** Starts the attempt, as soon as its job's files are here. */
  constructor(
    { task, limits }: LaunchAction,
    job: Promise<LocalJob>,
    private readonly host: AttemptHost,
  ) {
    this.spec = task;
    this.limits = limits;
    this.status = firstReport(task.attempt);
    this.timeout = new TaskTimeout(host.clock, limits.timeoutMs, (reason) => this.fail(reason));
    this.ended = this.run(job);
  }

  /** The failed copies that no heartbeat has reported yet. */
  takeFetchFailures(): FetchFailureReport[] {
    const failures = [...this.fetchFailures.values()];
    this.fetchFailures.clear();
    return failures;
  }

  /** Passes on the JobTracker's permission to commit. */
  allowCommit(): void {
    this.mayCommit = true;
    this.changed.notify();
  }

  /** Ends it. That does not count as a failure. */
  kill(): void {
    this.timeout.stop();
    this.killing.abort(new HowdahError('CANCELLED', 'The attempt was killed.'));
  }

  /** Ends it for breaking one of its limits. */
  fail(reason: string): void {
    if (!this.killing.signal.aborted) this.brokenLimit = reason;
    this.kill();
  }

  private async run(job: Promise<LocalJob>): Promise<void> {
    const { signal } = this.killing;
    try {
      const local = await this.localized(job);
      this.host.report({ type: 'attempt.started', attempt: this.spec.attempt });
      await this.host.launcher.run(local, this.spec, this.umbilical(local), signal);
      this.change({ state: 'SUCCEEDED', progress: 1 });
    } catch (error) {
      const diagnostics = (this.brokenLimit ?? messageOf(error)).slice(0, MAX_DIAGNOSTICS_LENGTH);
      if (this.brokenLimit) this.change({ state: 'FAILED', diagnostics });
      else if (signal.aborted) this.change({ state: 'KILLED', diagnostics });
      else this.change({ state: 'FAILED', diagnostics, ...classify(error) });
    }
    // Ends any call that the attempt left open on its umbilical.
    this.kill();
  }

  /** A kill does not wait for the job's files, which HDFS may take minutes to give up on. */
  private async localized(job: Promise<LocalJob>): Promise<LocalJob> {
    let isSettled = false;
    const settle = (): void => {
      isSettled = true;
      this.changed.notify();
    };
    job.then(settle, settle);
    await this.timeout.pauseDuring(this.changed.until(() => isSettled, this.killing.signal));
    this.killing.signal.throwIfAborted();
    return job;
  }

  private umbilical({ maps }: LocalJob): Umbilical {
    const { job, attempt } = this.spec;
    const { signal } = this.killing;
    const { timeout } = this;
    const finishedMaps = new Set<number>();
    const update = (changes: Partial<AttemptReport>): void => {
      timeout.reset();
      if (!signal.aborted) this.status = { ...this.status, ...changes };
    };
    return {
      statusUpdate: update,
      reportNextRecordRange: async (nextRecords) => update({ nextRecords }),
      report: (event) => {
        timeout.reset();
        this.host.report({ ...event, attempt });
      },
      mapCompletions: async (from) => {
        const asking = this.host.mapCompletions(job, from, signal);
        // A reduce that has heard of every map keeps a call open, but is not waiting for it.
        const completions = await (finishedMaps.size < maps ? timeout.pauseDuring(asking) : asking);
        for (const { map, isObsolete } of completions) if (!isObsolete) finishedMaps.add(map);
        return completions;
      },
      fetchFailed: (map, reason) => {
        timeout.reset();
        this.fetchFailures.set(map, {
          reduce: attempt,
          map,
          reason: reason.slice(0, MAX_REASON_LENGTH),
        });
        this.host.requestHeartbeat();
      },
      commitPending: async () => {
        signal.throwIfAborted();
        this.change({ state: 'COMMIT_PENDING' });
        await timeout.pauseDuring(this.changed.until(() => this.mayCommit, signal));
      },
    };
  }

  private change(changes: Partial<AttemptReport>): void {
    this.status = { ...this.status, ...changes };
    this.host.requestHeartbeat();
  }
}

function classify(error: unknown): Pick<AttemptReport, 'isOutage' | 'isPermanent'> {
  return { isOutage: isClusterUnavailable(error), isPermanent: isPermanent(error) };
}
