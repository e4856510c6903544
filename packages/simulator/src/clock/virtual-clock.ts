import { HowdahError, type Clock } from '@howdah/contracts';
import type { Subscription } from 'rxjs';
import { settle } from '#settle';
import { Timeline, Timer, toMicroseconds, type Work } from './timer.js';

/** When every simulation starts: the first moment of 2026, UTC. */
export const START_MS = Date.UTC(2026, 0, 1);

/** How much virtual time `run` and `runUntil` allow, unless they are told otherwise: an hour. */
export const DEFAULT_LIMIT_MS = 3_600_000;

/** More events than this at one instant are a loop that no time limit would ever end. */
const MAX_EVENTS_PER_INSTANT = 1_000_000;

/**
 * Time that moves only when it is driven, by jumping to the next timer. Timers that are due together
 * fire in the order they were set. After each, every promise that can settle does so before the
 * next: computing takes no time.
 *
 * It has one driver at a time. What a timer throws, the driver throws.
 */
export class VirtualClock implements Clock {
  private readonly timeline = new Timeline();
  private eventsThisInstant = 0;
  private isDriven = false;

  /** Whole milliseconds since 1970, as on a real clock. */
  now(): number {
    return START_MS + Math.floor(this.elapsedMs);
  }

  /** The time since the start, to the microsecond. */
  get elapsedMs(): number {
    return this.timeline.nowUs / 1000;
  }

  /** How many timers are set. One that was cancelled is gone at once. */
  get pendingTimers(): number {
    return this.timeline.timers.all.length;
  }

  /** Sets a timer. Unsubscribe to cancel it. */
  schedule<State>(work: Work<State>, delayMs?: number, state?: State): Subscription {
    return new Timer(this.timeline, work).schedule(state, delayMs);
  }

  /** This clock as one process sees it: once `life` is aborted, its timers never fire. */
  during(life: AbortSignal): Clock {
    const { timeline } = this;
    life.addEventListener('abort', () => {
      const orphans = timeline.timers.all.filter((timer) => timer.life === life);
      for (const timer of orphans) timeline.timers.remove(timer);
    });
    return {
      now: () => this.now(),
      schedule: <State>(work: Work<State>, delayMs?: number, state?: State) =>
        new Timer(timeline, work, life).schedule(state, delayMs),
    };
  }

  /** Fires the next timer, and tells whether there was one. */
  async step(): Promise<boolean> {
    let looks = 0;
    return this.drive(() => looks++ > 0, Infinity);
  }

  /** Lets `durationMs` pass, its very end included. `Infinity` runs until no timer is left. */
  async runFor(durationMs: number): Promise<void> {
    const endUs = this.timeline.nowUs + toMicroseconds(durationMs);
    await this.drive(() => false, durationMs);
    if (endUs < Infinity) this.advanceTo(endUs);
  }

  /**
   * Runs until `isDone()`, which is tested now and after each event.
   * @throws `SIMULATION_STUCK` when no timer is left, or after `limitMs`.
   */
  async runUntil(isDone: () => boolean, limitMs = DEFAULT_LIMIT_MS): Promise<void> {
    if (await this.drive(isDone, limitMs)) return;
    const problem =
      this.pendingTimers > 0
        ? `Still waiting after ${limitMs / 1000} s of virtual time.`
        : 'Deadlock: still waiting, and no timer, frame or disk call is under way. The wait may ' +
          'be for a crashed host, across a partition, or for something outside the simulation.';
    throw new HowdahError('SIMULATION_STUCK', problem);
  }

  /**
   * Runs until `work` settles, and then settles as it did.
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

  /** Fires timers until `isDone()`, and tells whether that came within `limitMs`. */
  private async drive(isDone: () => boolean, limitMs: number): Promise<boolean> {
    if (this.isDriven) {
      const wayOut = 'Inside `run`, await the work itself, or `sleep` on the clock.';
      throw new HowdahError('INVALID_ARGUMENT', `The clock is already being driven. ${wayOut}`);
    }
    const { timeline } = this;
    const endUs = timeline.nowUs + toMicroseconds(limitMs);
    this.isDriven = true;
    try {
      for (await settle(); !isDone(); await settle()) {
        const timer = timeline.timers.first;
        if (!timer) return false;
        if (timer.dueUs > endUs) {
          this.advanceTo(endUs);
          return false;
        }
        this.advanceTo(timer.dueUs);
        timeline.timers.remove(timer);
        timer.fire();
      }
      return true;
    } finally {
      this.isDriven = false;
    }
  }

  private advanceTo(timeUs: number): void {
    if (timeUs > this.timeline.nowUs) this.eventsThisInstant = 0;
    this.timeline.nowUs = timeUs;
    if (++this.eventsThisInstant > MAX_EVENTS_PER_INSTANT) {
      const problem = 'Livelock: timers keep setting timers with no delay, so time stands still.';
      throw new HowdahError('SIMULATION_STUCK', problem);
    }
  }
}
