import { HowdahError, messageOf, type Clock, type Reporter } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { isAway, isOutage } from '../../outages.js';

const PAUSE_MS = 500;
/** How long a step is tried while DataNodes are missing. Nothing says that they will be back. */
const DATANODE_WAIT_MS = 120_000;

/** Takes the JobTracker's steps on file systems, and sees them through an outage of HDFS. */
export class Patience {
  /** What is holding a step up, if anything is. */
  trouble?: string;
  /** Whether the JobTracker has stopped, and has left its jobs to the next one. */
  private isHalted = false;
  private readonly hurrying = new AbortController();

  constructor(
    private readonly clock: Clock,
    private readonly report: Reporter,
  ) {}

  /**
   * Takes a step that is safe to repeat, and waits for as long as the NameNode is away.
   * @param what - Completes the sentence "Waiting to ...".
   */
  async insist<T>(what: string, step: () => Promise<T>): Promise<T> {
    const { signal } = this.hurrying;
    let shortSinceMs: number | undefined;
    for (let reported = ''; ; await sleep(this.clock, PAUSE_MS, signal)) {
      this.checkRunning();
      try {
        const result = await step();
        if (reported) this.trouble = undefined;
        return result;
      } catch (error) {
        const nowMs = this.clock.now();
        shortSinceMs = isAway(error) ? nowMs : (shortSinceMs ?? nowMs);
        const mayPass = isOutage(error) && nowMs - shortSinceMs < DATANODE_WAIT_MS;
        if (!mayPass || signal.aborted) throw error;
        this.trouble = `Waiting to ${what}. ${messageOf(error)}`;
        if (!reported)
          this.report({ type: 'jobtracker.trouble', reason: (reported = this.trouble) });
      }
    }
  }

  /** Like {@link insist}, for a step whose failure harms no result and is only reported. */
  async attempt(what: string, step: () => Promise<unknown>): Promise<void> {
    try {
      await this.insist(what, step);
    } catch (error) {
      this.regret(what, error);
    }
  }

  /** Reports a step that was given up. */
  regret(what: string, error: unknown): void {
    const reason = `Could not ${what}. ${messageOf(error)}`;
    if (!this.isHalted) this.report({ type: 'jobtracker.trouble', reason });
  }

  /** From now on, each step is tried once. */
  hurry(): void {
    this.hurrying.abort();
  }

  /** From now on, no step is taken. */
  halt(): void {
    this.isHalted = true;
    this.hurry();
  }

  /** @throws `NOT_READY` once halted, which tells a client to ask the next JobTracker. */
  checkRunning(): void {
    if (this.isHalted) throw new HowdahError('NOT_READY', 'The JobTracker is stopping.');
  }
}
