import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type HowdahEvent } from '@howdah/contracts';
import type { Trial } from '../clause.js';
import { Violation } from '../expect.js';
import { describeEvent, isFault, isTrouble, type Phase } from './faults.js';

const POLL_MS = 250;

/** How a {@link Monitor} judges its cluster. */
export interface MonitorOptions {
  /** Which events fail the clause. By default any that a retry could hide. */
  readonly isFault?: typeof isFault;
  /** How long the cluster may be idle on purpose, which is added to the deadline. */
  readonly idleMs?: number;
}

/** Runs the steps of a check on a cluster, and fails a step as soon as the cluster shows a fault. */
export class Monitor {
  /** Called often during a step. It passes on the daemons' new events, and throws if one has died. */
  poll = (): Promise<void> => Promise.resolve();

  private readonly phases = [{ phase: 'starting' as Phase, sinceMs: -Infinity }];
  private fault?: HowdahEvent;
  private lastTrouble?: HowdahEvent;
  private progressMs = 0;
  private isOver = false;

  constructor(
    private readonly trial: Trial,
    private readonly options: MonitorOptions = {},
  ) {
    trial.defer(() => (this.isOver = true));
  }

  /** Says what the cluster goes through from now on. */
  enter(phase: Phase): void {
    this.phases.push({ phase, sinceMs: Date.now() });
  }

  /** Takes an event of any daemon, task or client. It may come late, and is judged by its own time. */
  readonly onEvent = (event: HowdahEvent): void => {
    const { phase } = this.phases.findLast(({ sinceMs }) => sinceMs <= event.timeMs)!;
    const isFirst = event.timeMs < (this.fault?.timeMs ?? Infinity);
    if (isFirst && (this.options.isFault ?? isFault)(event, phase)) this.fault = event;
    if (isTrouble(event)) this.lastTrouble = event;
    if (event.type === 'attempt.ended' && event.state === 'SUCCEEDED')
      this.progressMs = performance.now();
  };

  /**
   * Runs one step. Its deadline starts again with each task that succeeds.
   * @param name - Such as `the first job`.
   */
  async step<T>(name: string, work: () => Promise<T>): Promise<T> {
    const { trial, options } = this;
    const describe = (): string =>
      this.lastTrouble ? `${name} (${describeEvent(this.lastTrouble)})` : name;
    this.lastTrouble = undefined;
    this.progressMs = performance.now();
    trial.beginStep(describe);
    const settled = Promise.allSettled([work()]);
    while (!this.isOver) {
      const [result] = await Promise.race([settled, sleep(POLL_MS, [])]);
      const polledMs = performance.now();
      // A daemon's error is the cause, and the client's only follows from it.
      const [polled] = await Promise.allSettled([this.poll()]);
      if (polled.status === 'rejected') throw failure(name, polled.reason);
      if (this.fault) throw failure(name, describeEvent(this.fault));
      if (result?.status === 'rejected') throw failure(name, result.reason);
      if (result) return result.value;
      if (polledMs <= this.progressMs + (options.idleMs ?? 0)) trial.beginStep(describe);
    }
    throw failure(name, 'The trial is over.');
  }
}

function failure(step: string, cause: unknown): Violation {
  return new Violation(`In ${step}: ${messageOf(cause)}`, { cause });
}
