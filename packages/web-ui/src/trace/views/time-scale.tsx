import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { Clock } from './clock.js';

/** The width of a chart over time. */
export const WIDTH = 1040;
/** The x at which the time axis starts. */
export const LEFT = 196;
/** The x at which the time axis ends. */
export const RIGHT = WIDTH - 24;

const SHORTEST_MS = 5;
const TICK_STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => 1000 * seconds),
);
const MAX_TICKS = 8;

/** An interval of time, in milliseconds since 1970. */
export interface Period {
  readonly fromMs: number;
  readonly toMs: number;
}

/** The shortest period that holds all of `timesMs`. */
export function periodOf(timesMs: readonly number[]): Period {
  const fromMs = timesMs.reduce((a, b) => Math.min(a, b), timesMs[0] ?? 0);
  return { fromMs, toMs: timesMs.reduce((a, b) => Math.max(a, b), fromMs + SHORTEST_MS) };
}

/** Converts times to x coordinates. */
export class TimeScale implements Period {
  constructor(
    readonly fromMs: number,
    readonly toMs: number,
    /** The time that the axis calls 0. */
    readonly originMs: number,
    /** Whether some of the chart's time is out of view. */
    readonly isZoomed = false,
  ) {}

  /** Where a time is, or the nearer edge if it is out of view. */
  x(timeMs: number): number {
    const share = Math.min(1, Math.max(0, (timeMs - this.fromMs) / (this.toMs - this.fromMs)));
    return Math.round(10 * (LEFT + share * (RIGHT - LEFT))) / 10;
  }

  /** Whether any of the time from `fromMs` to `toMs` is in view. */
  shows(fromMs: number, toMs = fromMs): boolean {
    return toMs >= this.fromMs && fromMs <= this.toMs;
  }

  /** Round times in view, counted from the origin. */
  ticks(): number[] {
    const leastMs = (this.toMs - this.fromMs) / MAX_TICKS;
    const hourMs = TICK_STEPS_MS.at(-1)!;
    const stepMs =
      TICK_STEPS_MS.find((ms) => ms >= leastMs) ?? hourMs * Math.ceil(leastMs / hourMs);
    const first = Math.ceil((this.fromMs - this.originMs) / stepMs);
    const last = Math.floor((this.toMs - this.originMs) / stepMs);
    return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * stepMs);
  }
}

/** The part of `whole` that is in view, and buttons to change it. They zoom in around a given time. */
export function useZoom(whole: Period): [TimeScale, (focusMs?: number) => JSX.Element] {
  const [part, setPart] = useState<Period>();
  const { originMs = whole.fromMs } = useContext(Clock);
  const { fromMs, toMs } = part ?? whole;
  const scale = new TimeScale(fromMs, toMs, originMs, part !== undefined);
  const [spanMs, middleMs] = [toMs - fromMs, (fromMs + toMs) / 2];
  function show(centreMs: number, wantedMs: number): void {
    const lengthMs = Math.max(SHORTEST_MS, wantedMs);
    const startMs = Math.max(
      whole.fromMs,
      Math.min(centreMs - lengthMs / 2, whole.toMs - lengthMs),
    );
    const isWhole = lengthMs >= whole.toMs - whole.fromMs - 1;
    setPart(isWhole ? undefined : { fromMs: startMs, toMs: startMs + lengthMs });
  }
  const buttons = (focusMs = NaN): JSX.Element => (
    <span>
      <button onClick={() => show(scale.shows(focusMs) ? focusMs : middleMs, spanMs / 2)}>
        Zoom in
      </button>{' '}
      <button disabled={!part} onClick={() => show(middleMs, spanMs * 2)}>
        Zoom out
      </button>{' '}
      <button disabled={!part} onClick={() => show(middleMs - spanMs / 2, spanMs)}>
        Earlier
      </button>{' '}
      <button disabled={!part} onClick={() => show(middleMs + spanMs / 2, spanMs)}>
        Later
      </button>
    </span>
  );
  return [scale, buttons];
}
