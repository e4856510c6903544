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
import { isOutage } from '../outages.js';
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
  /** Runs it. */
  readonly launcher: TaskLauncher;
  /** The time. */
  readonly clock: Clock;
  /** The event stream. */
  readonly report: Reporter;
  /** Waits for finished maps of a job, from number `from` on. */
  mapCompletions(job: JobId, from: number, signal: AbortSignal): Promise<readonly MapCompletion[]>;
  /** Asks for a heartbeat now. */
  announce(): void;
}

/** One attempt on this TaskTracker: the near end of its umbilical. */
export class LocalAttempt {
  /** What it is to do. */
  readonly spec: TaskSpec;
  /** What it may use. */
  readonly limits: AttemptLimits;
  /** Resolves once it has ended, however it ends. */
  readonly ended: Promise<void>;
  /** What the next heartbeat says of it. */
  status: AttemptReport;

  private readonly killer = new AbortController();
  private readonly changed = new Signal();
  private readonly timeout: TaskTimeout;
  /** The last failed copy of each map's output, since the last heartbeat. */
  private readonly fetchFailures = new Map<string, FetchFailureReport>();
  private mayCommit = false;
  /** Why this tracker has ended it as a failure. */
  private offence?: string;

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

  /** The failed copies that no heartbeat has told of yet. */
  takeFetchFailures(): FetchFailureReport[] {
    const failures = [...this.fetchFailures.values()];
    this.fetchFailures.clear();
    return failures;
  }

  /** Passes on the JobTracker's leave to commit. */
  allowCommit(): void {
    this.mayCommit = true;
    this.changed.notify();
  }

  /** Ends it. That does not count as a failure. */
  kill(): void {
    this.timeout.stop();
    this.killer.abort(new HowdahError('CANCELLED', 'The attempt was killed.'));
  }

  /** Ends it for breaking one of its limits. */
  fail(reason: string): void {
    if (!this.killer.signal.aborted) this.offence = reason;
    this.kill();
  }

  private async run(job: Promise<LocalJob>): Promise<void> {
    const { signal } = this.killer;
    try {
      const local = await this.localized(job);
      this.host.report({ type: 'attempt.started', attempt: this.spec.attempt });
      await this.host.launcher.run(local, this.spec, this.umbilical(local), signal);
      this.change({ state: 'SUCCEEDED', progress: 1 });
    } catch (error) {
      const diagnostics = (this.offence ?? messageOf(error)).slice(0, MAX_DIAGNOSTICS_LENGTH);
      if (this.offence) this.change({ state: 'FAILED', diagnostics });
      else if (signal.aborted) this.change({ state: 'KILLED', diagnostics });
      else this.change({ state: 'FAILED', diagnostics, ...natureOf(error) });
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
    await this.timeout.excusing(this.changed.until(() => isSettled, this.killer.signal));
    this.killer.signal.throwIfAborted();
    return job;
  }

  private umbilical({ maps }: LocalJob): Umbilical {
    const { job, attempt } = this.spec;
    const { signal } = this.killer;
    const { timeout } = this;
    const finishedMaps = new Set<number>();
    const note = (news: Partial<AttemptReport>): void => {
      timeout.reset();
      if (!signal.aborted) this.status = { ...this.status, ...news };
    };
    return {
      statusUpdate: note,
      reportNextRecordRange: async (nextRecords) => note({ nextRecords }),
      report: (event) => {
        timeout.reset();
        this.host.report({ ...event, attempt });
      },
      mapCompletions: async (from) => {
        const asking = this.host.mapCompletions(job, from, signal);
        // A reduce that has heard of every map keeps a call open, but is not waiting for it.
        const completions = await (finishedMaps.size < maps ? timeout.excusing(asking) : asking);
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
        this.host.announce();
      },
      commitPending: async () => {
        signal.throwIfAborted();
        this.change({ state: 'COMMIT_PENDING' });
        await timeout.excusing(this.changed.until(() => this.mayCommit, signal));
      },
    };
  }

  private change(news: Partial<AttemptReport>): void {
    this.status = { ...this.status, ...news };
    this.host.announce();
  }
}

function natureOf(error: unknown): Pick<AttemptReport, 'isOutage' | 'isPermanent'> {
  return { isOutage: isOutage(error), isPermanent: isPermanent(error) };
}
