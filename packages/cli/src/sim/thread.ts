import { once } from 'node:events';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { HowdahError, isHowdahError, type HowdahEvent } from '@howdah/contracts';
import type { Plan, RunSummary } from '@howdah/simulator';
import { SIM_PROGRAM } from '../sim-program.js';
import type { SimFlags } from './command.js';
import { replayCommand } from './report.js';

/** A run makes much short-lived garbage, which a large nursery collects cheaply. */
const NURSERY_MB = 96;

/** What a thread is asked. */
export interface Order {
  /** What to play. */
  readonly plan: Plan;
  /** Whether to send its events back. */
  readonly isTraced: boolean;
}

/** What it answers. */
export interface Answer {
  /** How the run went. */
  readonly summary: RunSummary;
  /** Its events, if they were asked for. */
  readonly events: readonly HowdahEvent[];
}

/** Plays one plan at a time, apart from the command, which so outlives code that spins or exits. */
export class SimThread {
  private readonly worker: Worker;
  private readonly ended = new AbortController();

  /** @param scheduler - What `loadAdapter` takes. */
  constructor(
    scheduler: string | undefined,
    private readonly flags: SimFlags,
  ) {
    this.worker = new Worker(SIM_PROGRAM, {
      workerData: scheduler,
      resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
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
   * Carries out a plan.
   * @throws a `HowdahError` that tells how to replay it, if the run never comes to its end.
   */
  async play(plan: Plan, isTraced = false): Promise<Answer> {
    const { timeout, scheduler } = this.flags;
    const { signal } = this.ended;
    const overdue = `had not ended after ${timeout} s of real time. Look for a loop that never ends, or raise --timeout.`;
    // Counted in ticks, so that time spent suspended does not count.
    let seconds = 0;
    const ticking = setInterval(() => ++seconds === timeout && this.ended.abort(overdue), 1000);
    try {
      this.worker.postMessage({ plan, isTraced } satisfies Order);
      const [answer] = await once(this.worker, 'message', { signal });
      return answer as Answer;
    } catch {
      if (isHowdahError(signal.reason)) throw signal.reason;
      const replay = `To replay it: ${replayCommand(plan, scheduler)}`;
      throw new HowdahError('INTERNAL', `Seed ${plan.seed} ${String(signal.reason)}\n${replay}`);
    } finally {
      clearInterval(ticking);
    }
  }

  /** Ends it, whatever it is doing. */
  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}
