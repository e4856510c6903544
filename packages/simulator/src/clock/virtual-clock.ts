import { HowdahError, type Clock } from '@howdah/contracts';
import type { Subscription } from 'rxjs';
import { whenSettled } from '#settle';
import { Timeline, Timer, toMicroseconds, type TimerOwner, type Work } from './timer.js';

/** When every simulation starts: the first moment of 2026, UTC. */
export const START_MS = Date.UTC(2026, 0, 1);

/** The default limit of `run` and `runUntil`: one hour of virtual time. */
const DEFAULT_LIMIT_MS = 3_600_000;

/** More events than this at one instant mean a loop, which a time limit would never stop. */
const MAX_EVENTS_PER_INSTANT = 1_000_000;

/**
 * A `Clock` that advances only when it is run, and then jumps from one timer to the next. An hour
 * of heartbeats therefore takes milliseconds.
 *
 * ```text
 * fire the earliest timer ──> let every promise settle ──> done? ── yes ──> return
 *           ^                                                │ no
 *           └─────────── jump to the next timer <────────────┘
 * ```
 *
 * Timers that are due together fire in the order in which they were set. Computing takes no virtual
 * time. Only one call of `step`, `runFor`, `runUntil` or `run` may be in progress, and that call
 * throws whatever a timer throws.
 *
 * @example
 * ```ts
 * const clock = new VirtualClock();
 * clock.schedule(() => console.log(clock.elapsedMs), 60_000);
 * await clock.runFor(3_600_000); // Prints 60000, without waiting.
 * ```
 *
 * @see [The simulator](manual:simulator#hosts-disks-and-the-network)
 */
export class VirtualClock implements Clock {
  private readonly timeline = new Timeline();
  private eventsThisInstant = 0;
  private isRunning = false;

  /** Whole milliseconds since 1970, as on a real clock. */
  now(): number {
    return START_MS + Math.floor(this.elapsedMs);
  }

  /** The time since the start, to the microsecond. */
  get elapsedMs(): number {
    return this.timeline.nowUs / 1000;
  }

  /** How many timers are set. Cancelled timers do not count. */
  get pendingTimers(): number {
    return this.timeline.timers.all.length;
  }

  /** Sets a timer. Unsubscribe to cancel it. */
  schedule<State>(work: Work<State>, delayMs?: number, state?: State): Subscription {
    return new Timer(this.timeline, work).schedule(state, delayMs);
  }

  /** A view of this clock for one process. Once `signal` is aborted, its timers never fire. */
  during(signal: AbortSignal): Clock {
    const { timeline } = this;
    const owner: TimerOwner = { isOver: signal.aborted };
    signal.addEventListener('abort', () => {
      owner.isOver = true;
      const own = timeline.timers.all.filter((timer) => timer.owner === owner);
      for (const timer of own) timeline.timers.remove(timer);
    });
    return {
      now: () => this.now(),
      schedule: <State>(work: Work<State>, delayMs?: number, state?: State) =>
        new Timer(timeline, work, owner).schedule(state, delayMs),
    };
  }

  /** Fires the next timer, and returns whether there was one. */
  async step(): Promise<boolean> {
    let checks = 0;
    return this.fireUntil(() => checks++ > 0, Infinity);
  }

  /** Runs for `durationMs`, inclusive. `Infinity` runs until no timer is left. */
  async runFor(durationMs: number): Promise<void> {
    const endUs = this.timeline.nowUs + toMicroseconds(durationMs);
    await this.fireUntil(() => false, durationMs);
    if (endUs < Infinity) this.advanceTo(endUs);
  }

  /**
   * Runs until `isDone()`, which is tested now and after each event.
   * @throws `SIMULATION_STUCK` when no timer is left, or after `limitMs`.
   */
  async runUntil(isDone: () => boolean, limitMs = DEFAULT_LIMIT_MS): Promise<void> {
    if (await this.fireUntil(isDone, limitMs)) return;
    const problem =
      this.pendingTimers > 0
        ? `Still waiting after ${limitMs / 1000} s of virtual time.`
        : 'Deadlock: still waiting, and no timer, frame or disk call is under way. The wait may ' +
          'be for a crashed host, across a partition, or for something outside the simulation.';
    throw new HowdahError('SIMULATION_STUCK', problem);
  }

  /**
   * Runs until `work` settles, and returns its value or throws its error.
   * @throws `SIMULATION_STUCK` when no timer is left, or after `limitMs`.
   */
  async run<T>(work: PromiseLike<T> | (() => PromiseLike<T>), limitMs?: number): Promise<T> {
    const promise = Promise.resolve(typeof work === 'function' ? work() : work);
    let isSettled = false;
    const onSettled = (): void => void (isSettled = true);
    promise.then(onSettled, onSettled);
    await this.runUntil(() => isSettled, limitMs);
    return promise;
  }

  /** Fires timers until `isDone()`, and returns whether that happened within `limitMs`. */
  private async fireUntil(isDone: () => boolean, limitMs: number): Promise<boolean> {
    if (this.isRunning) {
      const wayOut = 'Inside `run`, await the work itself, or `sleep` on the clock.';
      throw new HowdahError('INVALID_ARGUMENT', `The clock is already running. ${wayOut}`);
    }
    const endUs = this.timeline.nowUs + toMicroseconds(limitMs);
    this.isRunning = true;
    // A loop of callbacks, since an `await` for each event would cost more than most events do.
    return new Promise<boolean>((resolve, reject) => {
      const turn = (): void => {
        try {
          if (isDone()) resolve(true);
          else if (this.fireNext(endUs)) whenSettled(turn);
          else resolve(false);
        } catch (error) {
          reject(error);
        }
      };
      whenSettled(turn);
    }).finally(() => (this.isRunning = false));
  }

  /** Fires the earliest timer, and returns whether there was one that was due by `endUs`. */
  private fireNext(endUs: number): boolean {
    const { timers } = this.timeline;
    const timer = timers.first;
    if (!timer) return false;
    this.advanceTo(Math.min(timer.dueUs, endUs));
    if (timer.dueUs > endUs) return false;
    timers.remove(timer);
    timer.fire();
    return true;
  }

  private advanceTo(timeUs: number): void {
    if (timeUs > this.timeline.nowUs) this.eventsThisInstant = 0;
    this.timeline.nowUs = timeUs;
    if (++this.eventsThisInstant > MAX_EVENTS_PER_INSTANT) {
      const problem = 'Livelock: timers keep setting timers with no delay, so time cannot advance.';
      throw new HowdahError('SIMULATION_STUCK', problem);
    }
  }
}
