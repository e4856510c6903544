import {
  readSettings,
  type Clock,
  type Configuration,
  type Phase,
  type TaskEvent,
  type TaskStatus,
  type Umbilical,
} from '@howdah/contracts';
import { jobControlSettings } from '../control-settings.js';
import { counterGroups, Counters, type Counter, type FrameworkCounter } from '../counters.js';

/** The least time between two updates. */
export const UPDATE_MS = 200;
/** `tick` reads the clock at least once in this many calls. */
const MAX_STRIDE = 256;
const MAX_MESSAGE_LENGTH = 512;

/**
 * Sends an attempt's progress and counters to its TaskTracker. It uses no timer, because a job's
 * code may block the event loop for minutes. The data path calls it as it works.
 */
export class TaskReporter {
  counters: Counters;
  /** How much of the current batch has been mapped, from 0 to 1. */
  batchProgress = 0;

  /** Tells how far the attempt is, from 0 to 1. Each phase sets its own. */
  private measureProgress: () => number = () => 0;
  private phase: Phase = 'STARTING';
  private message = '';
  private sentMs: number;
  private checkedMs = 0;
  private stride = 1;
  private countdown = 1;
  private isClosed = false;

  constructor(
    conf: Configuration,
    private readonly umbilical: Umbilical,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    const { limit } = readSettings({ limit: jobControlSettings.maxCounters }, conf);
    this.counters = new Counters(limit);
    this.sentMs = clock.now();
  }

  /** One of the data path's own counters. */
  frameworkCounter(name: FrameworkCounter): Counter {
    return this.counters.get(counterGroups.framework, name);
  }

  /** Adds to one of the data path's own counters. */
  count(name: FrameworkCounter, by: number): void {
    this.frameworkCounter(name).increment(by);
  }

  /** Starts a phase, in which `measureProgress` tells how far the whole attempt is. */
  enter(phase: Phase, measureProgress: () => number): void {
    this.phase = phase;
    this.measureProgress = measureProgress;
    this.progress();
  }

  /** Sets the status message that the job's code chooses. */
  setStatus(message: string): void {
    this.message = String(message).slice(0, MAX_MESSAGE_LENGTH);
    this.progress();
  }

  /** Adds to the event stream. */
  report(event: TaskEvent): void {
    this.umbilical.report(event);
  }

  /** {@link progress} for a tight loop. The faster the calls come, the fewer read the clock. */
  tick(): void {
    if (--this.countdown > 0) return;
    const { checkedMs } = this;
    this.progress();
    this.stride = this.checkedMs - checkedMs < 10 ? Math.min(2 * this.stride, MAX_STRIDE) : 1;
    this.countdown = this.stride;
  }

  /** Shows that the attempt is working: sends an update if one is due. It throws if the attempt must stop. */
  progress(): void {
    this.signal.throwIfAborted();
    this.checkedMs = this.clock.now();
    if (this.checkedMs - this.sentMs >= UPDATE_MS) this.send();
  }

  /** Sends an update now. The last one also tells what the attempt has written. */
  send(results?: Pick<TaskStatus, 'mapOutputChecksum' | 'files'>): void {
    if (this.isClosed) return;
    const { phase, message } = this;
    const progress = Math.min(1, this.measureProgress());
    this.sentMs = this.clock.now();
    this.umbilical.statusUpdate({
      phase,
      progress,
      message,
      counters: this.counters.values(),
      ...results,
    });
  }

  /** Sends no more updates, though a timer that the job has left behind may report progress. */
  close(): void {
    this.isClosed = true;
  }
}
