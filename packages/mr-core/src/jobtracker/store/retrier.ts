import { HowdahError, messageOf, type Clock, type Reporter } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { isClusterUnavailable, isDaemonUnavailable } from '../../transient-errors.js';

const RETRY_DELAY_MS = 500;
/** How long a step is retried while DataNodes are missing. They may never come back. */
const DATANODE_WAIT_MS = 120_000;

/** Runs the JobTracker's steps on file systems, and retries them while HDFS is unavailable. */
export class Retrier {
  /** Why a step is being retried now, if one is. Clients that have to wait are told this. */
  currentProblem?: string;
  private isStopped = false;
  private readonly retrying = new AbortController();

  constructor(
    private readonly clock: Clock,
    private readonly report: Reporter,
  ) {}

  /**
   * Runs a step that is safe to repeat. It retries for as long as the NameNode is unavailable.
   * @param what - Completes the sentence "Waiting to ...".
   */
  async retry<T>(what: string, step: () => Promise<T>): Promise<T> {
    const { signal } = this.retrying;
    let dataNodesMissingSinceMs: number | undefined;
    for (let hasReported = false; ; await sleep(this.clock, RETRY_DELAY_MS, signal)) {
      this.checkRunning();
      try {
        const result = await step();
        if (hasReported) this.currentProblem = undefined;
        return result;
      } catch (error) {
        const nowMs = this.clock.now();
        if (isDaemonUnavailable(error)) dataNodesMissingSinceMs = nowMs;
        dataNodesMissingSinceMs ??= nowMs;
        const hasWaitedEnough = nowMs - dataNodesMissingSinceMs >= DATANODE_WAIT_MS;
        if (!isClusterUnavailable(error) || hasWaitedEnough || signal.aborted) throw error;
        this.currentProblem = `Waiting to ${what}. ${messageOf(error)}`;
        if (!hasReported) this.report({ type: 'jobtracker.trouble', reason: this.currentProblem });
        hasReported = true;
      }
    }
  }

  /** Like {@link retry}, for a step that no result depends on. A failure is reported, not thrown. */
  async retryOrReport(what: string, step: () => Promise<unknown>): Promise<void> {
    try {
      await this.retry(what, step);
    } catch (error) {
      this.reportFailure(what, error);
    }
  }

  /** @param what - Completes the sentence "Could not ...". */
  reportFailure(what: string, error: unknown): void {
    const reason = `Could not ${what}. ${messageOf(error)}`;
    if (!this.isStopped) this.report({ type: 'jobtracker.trouble', reason });
  }

  /** From now on, each step is tried once. */
  stopRetrying(): void {
    this.retrying.abort();
  }

  /** From now on, no step is run. The next JobTracker finishes what is left. */
  stop(): void {
    this.isStopped = true;
    this.stopRetrying();
  }

  /** @throws `NOT_READY` after {@link stop}, which tells a client to ask the next JobTracker. */
  checkRunning(): void {
    if (this.isStopped) throw new HowdahError('NOT_READY', 'The JobTracker is stopping.');
  }
}
