import {
  HowdahError,
  messageOf,
  type LocalJob,
  type MapCompletion,
  type Reporter,
  type TaskLauncher,
  type TaskSpec,
  type Umbilical,
} from '@howdah/contracts';
import { Signal } from '@howdah/rpc';
import type { AttemptReport } from '../protocols.js';

const MAX_DIAGNOSTICS_LENGTH = 8192;

/** What an attempt needs of its TaskTracker. */
export interface AttemptHost {
  /** Runs it. */
  readonly launcher: TaskLauncher;
  /** The event stream. */
  readonly report: Reporter;
  /** Asks the JobTracker for a job's finished maps. There may be none yet. */
  mapCompletions(job: string, from: number, signal: AbortSignal): Promise<readonly MapCompletion[]>;
  /** Asks for a heartbeat now. */
  announce(): void;
}

/** One attempt on this TaskTracker: the near end of its umbilical. */
export class LocalAttempt {
  /** What the next heartbeat says of it. */
  status: AttemptReport;
  /** Resolves once it has ended, however it ends. */
  readonly ended: Promise<void>;

  private readonly killer = new AbortController();
  private readonly changed = new Signal();
  private mayCommit = false;

  /** Starts the attempt, as soon as its job's files are here. */
  constructor(
    /** What it is to do. */
    readonly spec: TaskSpec,
    job: Promise<LocalJob>,
    private readonly host: AttemptHost,
  ) {
    const { attempt } = spec;
    this.status = {
      attempt,
      state: 'RUNNING',
      phase: 'STARTING',
      progress: 0,
      message: '',
      counters: [],
    };
    this.ended = this.run(job);
  }

  /** Passes on the JobTracker's leave to commit. */
  allowCommit(): void {
    this.mayCommit = true;
    this.changed.notify();
  }

  /** Ends it. That does not count as a failure. */
  kill(): void {
    this.killer.abort(new HowdahError('CANCELLED', 'The attempt was killed.'));
  }

  private async run(job: Promise<LocalJob>): Promise<void> {
    const { signal } = this.killer;
    try {
      const local = await job;
      signal.throwIfAborted();
      this.host.report({ type: 'attempt.started', attempt: this.spec.attempt });
      await this.host.launcher.run(local, this.spec, this.umbilical(), signal);
      this.change({ state: 'SUCCEEDED', progress: 1 });
    } catch (error) {
      const diagnostics = messageOf(error).slice(0, MAX_DIAGNOSTICS_LENGTH);
      this.change({ state: signal.aborted ? 'KILLED' : 'FAILED', diagnostics });
    }
    // Ends any call that the attempt left open on its umbilical.
    this.kill();
  }

  private umbilical(): Umbilical {
    const { job, attempt } = this.spec;
    const { signal } = this.killer;
    return {
      statusUpdate: (status) => {
        if (!signal.aborted) this.status = { ...this.status, ...status };
      },
      report: (event) => this.host.report({ ...event, attempt }),
      mapCompletions: async (from) => {
        for (;;) {
          const completions = await this.host.mapCompletions(job, from, signal);
          if (completions.length > 0) return completions;
        }
      },
      fetchFailed: (map, reason) => this.change({ fetchFailures: [{ map, reason }] }),
      reportNextRecordRange: async (nextRecords) => {
        this.status = { ...this.status, nextRecords };
      },
      commitPending: async () => {
        signal.throwIfAborted();
        this.change({ state: 'COMMIT_PENDING' });
        await this.changed.until(() => this.mayCommit, signal);
      },
    };
  }

  private change(news: Partial<AttemptReport>): void {
    this.status = { ...this.status, ...news };
    this.host.announce();
  }
}
