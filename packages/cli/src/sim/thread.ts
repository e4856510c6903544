import { once } from 'node:events';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { HowdahError, isHowdahError, type HowdahEvent } from '@howdah/contracts';
import type { Plan, RunSummary } from '@howdah/simulator';
import { SIM_PROGRAM } from '../programs.js';
import { replayCommand } from './report.js';

/** A run makes much short-lived garbage, which a large young generation collects cheaply. */
const YOUNG_GENERATION_MB = 96;

/** A request to a thread: run this plan. */
export interface SimRequest {
  readonly plan: Plan;
  /** Whether to send its events back. */
  readonly isTraced: boolean;
}

/** A thread's reply, when the run has ended. */
export interface SimReply {
  readonly summary: RunSummary;
  /** Its events, if they were asked for. */
  readonly events: readonly HowdahEvent[];
}

/** Runs one plan at a time in a worker thread, so the command survives code that loops or exits. */
export class SimThread {
  private readonly worker: Worker;
  private readonly ended = new AbortController();

  /** @param scheduler - What `loadAdapter` takes. */
  constructor(
    scheduler: string | undefined,
    private readonly flags: { readonly timeout: number; readonly scheduler?: string },
  ) {
    this.worker = new Worker(SIM_PROGRAM, {
      workerData: scheduler,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
      stdout: true,
      stderr: true,
    });
    // Stdout is for the report alone, whatever a scheduler prints.
    for (const stream of [this.worker.stdout, this.worker.stderr])
      stream.on('data', (chunk: Buffer) => process.stderr.write(chunk));
    this.worker.on('error', (error) =>
      this.ended.abort(
        isHowdahError(error) ? error : `threw where nothing catches it.\n${inspect(error)}`,
      ),
    );
    this.worker.on('exit', () => this.ended.abort('ended its thread, as process.exit() does.'));
  }

  /**
   * Runs a plan.
   * @throws a `HowdahError` that tells how to replay it, if the run does not finish.
   */
  async play(plan: Plan, isTraced = false): Promise<SimReply> {
    const { timeout, scheduler } = this.flags;
    const { signal } = this.ended;
    const timedOut = `had not ended after ${timeout} s of real time. Look for a loop that never ends, or raise --timeout.`;
    // Counted in ticks, so that time spent suspended does not count.
    let seconds = 0;
    const ticking = setInterval(() => ++seconds === timeout && this.ended.abort(timedOut), 1000);
    try {
      this.worker.postMessage({ plan, isTraced } satisfies SimRequest);
      const [reply] = await once(this.worker, 'message', { signal });
      return reply as SimReply;
    } catch {
      if (isHowdahError(signal.reason)) throw signal.reason;
      const replay = `To replay it: ${replayCommand(plan, scheduler)}`;
      throw new HowdahError('INTERNAL', `Seed ${plan.seed} ${String(signal.reason)}\n${replay}`);
    } finally {
      clearInterval(ticking);
    }
  }

  /** Terminates the thread, even in the middle of a run. */
  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}
