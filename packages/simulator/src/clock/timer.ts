import { Subscription, type SchedulerAction } from 'rxjs';
import { TimerHeap, type Timed } from './timer-heap.js';

/** The callback that RxJS gives to a scheduler. It can schedule itself again through `this`. */
export type Work<State> = (this: SchedulerAction<State>, state?: State) => void;

/** The process that a timer belongs to. */
export interface TimerOwner {
  /** Once this is true, its timers cannot be set. */
  isOver: boolean;
}

/** The current time, and the pending timers. */
export class Timeline {
  /** Microseconds since the start. */
  nowUs = 0;
  readonly timers = new TimerHeap<Timed & Pick<Timer<unknown>, 'owner' | 'fire'>>();
}

/** One callback on a {@link Timeline}. Unsubscribing cancels it. */
export class Timer<State> extends Subscription implements SchedulerAction<State>, Timed {
  dueUs = 0;
  order = 0;
  index = -1;
  private state?: State;

  constructor(
    private readonly timeline: Timeline,
    private readonly work: Work<State>,
    readonly owner?: TimerOwner,
  ) {
    super();
  }

  /** Sets the timer, in place of any earlier setting. A delay of `Infinity` never ends. */
  schedule(state?: State, delayMs = 0): Subscription {
    const { timers, nowUs } = this.timeline;
    timers.remove(this);
    if (this.closed || this.owner?.isOver || delayMs === Infinity) return this;
    this.state = state;
    this.dueUs = nowUs + toMicroseconds(delayMs);
    timers.add(this);
    return this;
  }

  fire(): void {
    this.work(this.state);
    // As in RxJS, a timer that is not set again removes itself from its parent subscription.
    if (this.index < 0) this.unsubscribe();
  }

  override unsubscribe(): void {
    this.timeline.timers.remove(this);
    super.unsubscribe();
  }
}

/** Converts a delay to the timeline's unit. A negative delay or NaN counts as 0. */
export function toMicroseconds(delayMs: number): number {
  return delayMs > 0 ? Math.round(delayMs * 1000) : 0;
}
