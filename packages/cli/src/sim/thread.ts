import { once } from 'node:events';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import type { ReplayOptions } from '@howdah/conformance';
import {
  HowdahError,
  isHowdahError,
  type CoordinatorCapability,
  type HowdahEvent,
} from '@howdah/contracts';
import type { Plan, RunSummary } from '@howdah/simulator';
import { SIM_PROGRAM } from '../programs.js';
import type { SimParts } from './flags.js';

/** A run makes much short-lived garbage, which a large young generation collects cheaply. */
const YOUNG_GENERATION_MB = 96;
/** Under this limit V8 lets less garbage pile up, and two threads take 350 MB in place of 500. */
const OLD_GENERATION_MB = 1024;

/** A request to a thread: check the parts, or run a plan. */
export type SimRequest = 'check' | PlayRequest;

/** A request to run a plan. */
export interface PlayRequest {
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

  /**
   * @param specifiers - From `resolveAdapters`.
   * @param replay - What the command that replays a run must have.
   * @param timeout - The seconds of real time that one request may take.
   */
  constructor(
    specifiers: SimParts,
    private readonly replay: ReplayOptions,
    private readonly timeout: number,
  ) {
    this.worker = new Worker(SIM_PROGRAM, {
      workerData: specifiers,
      resourceLimits: {
        maxYoungGenerationSizeMb: YOUNG_GENERATION_MB,
        maxOldGenerationSizeMb: OLD_GENERATION_MB,
      },
      stdout: true,
      stderr: true,
    });
    // Stdout is for the report alone, whatever a part prints.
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
   * Makes each part once, and resolves to what the coordinator declares, unless it is ours.
   * @throws What would keep a daemon from starting with these parts.
   */
  check(): Promise<readonly CoordinatorCapability[] | undefined> {
    return this.ask('check', (problem) => `The code that makes the parts ${problem}`);
  }

  /**
   * Runs a plan.
   * @throws a `HowdahError` that tells how to replay it, if the run does not finish.
   */
  play(plan: Plan, isTraced = false): Promise<SimReply> {
    return this.ask({ plan, isTraced }, async (problem) => {
      const { replayCommand } = await import('@howdah/conformance');
      return `Seed ${plan.seed} ${problem}\nTo replay it: ${replayCommand(plan, this.replay)}`;
    });
  }

  /** Terminates the thread, even in the middle of a run. */
  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private async ask<Reply>(
    request: SimRequest,
    explain: (problem: string) => string | Promise<string>,
  ): Promise<Reply> {
    const { timeout } = this;
    const { signal } = this.ended;
    const timedOut = `had not ended after ${timeout} s of real time. Look for a loop that never ends, or raise --timeout.`;
    // Counted in ticks, so that time spent suspended does not count.
    let seconds = 0;
    const ticking = setInterval(() => ++seconds === timeout && this.ended.abort(timedOut), 1000);
    try {
      this.worker.postMessage(request);
      const [reply] = await once(this.worker, 'message', { signal });
      return reply as Reply;
    } catch {
      if (isHowdahError(signal.reason)) throw signal.reason;
      throw new HowdahError('INTERNAL', await explain(String(signal.reason)));
    } finally {
      clearInterval(ticking);
    }
  }
}
