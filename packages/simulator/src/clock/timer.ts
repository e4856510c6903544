import { Subscription, type SchedulerAction } from 'rxjs';
import { TimerHeap, type Timed } from './timer-heap.js';

/** What RxJS hands to a scheduler. It may ask to run again, through `this`. */
export type Work<State> = (this: SchedulerAction<State>, state?: State) => void;

/** The present moment, and the timers still to come. */
export class Timeline {
  /** Microseconds since the start. */
  nowUs = 0;
  /** What is due, and when. */
  readonly timers = new TimerHeap<Timed & Pick<Timer<unknown>, 'life' | 'fire'>>();
}

/** One piece of work on a {@link Timeline}. Unsubscribing takes it off. */
export class Timer<State> extends Subscription implements SchedulerAction<State>, Timed {
  dueUs = 0;
  order = 0;
  index = -1;
  private state?: State;

  constructor(
    private readonly timeline: Timeline,
    private readonly work: Work<State>,
    /** Once this is aborted, the timer cannot be set. */
    readonly life?: AbortSignal,
  ) {
    super();
  }

  /** Sets the timer, in place of any earlier setting. A delay of `Infinity` never ends. */
  schedule(state?: State, delayMs = 0): Subscription {
    const { timers, nowUs } = this.timeline;
    timers.remove(this);
    if (this.closed || this.life?.aborted || delayMs === Infinity) return this;
    this.state = state;
    this.dueUs = nowUs + toMicroseconds(delayMs);
    timers.add(this);
    return this;
  }

  /** Does the work. */
  fire(): void {
    this.work(this.state);
    // As with RxJS's own timers, one that is not set again lets go of whatever holds it.
    if (this.index < 0) this.unsubscribe();
  }

  override unsubscribe(): void {
    this.timeline.timers.remove(this);
    super.unsubscribe();
  }
}

/** A delay in the timeline's unit. One that is negative or not a number is no delay. */
export function toMicroseconds(delayMs: number): number {
  return delayMs > 0 ? Math.round(delayMs * 1000) : 0;
}
