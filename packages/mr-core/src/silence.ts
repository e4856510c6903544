/** The longest time between two looks at a {@link Silence}. */
const MAX_TICK_MS = 1000;

/** How often to look at silences that may last `limitMs`. */
export function tickFor(limitMs: number): number {
  return Math.min(MAX_TICK_MS, Math.ceil(limitMs / 10));
}

/**
 * How long it is since someone was heard from. It adds up timer ticks rather than read the clock, so
 * that a listener who was itself suspended or busy does not take that time for the other's silence.
 */
export class Silence {
  private lengthMs = 0;

  constructor(private readonly limitMs: number) {}

  /** Notes a sign of life. */
  break(): void {
    this.lengthMs = 0;
  }

  /** Adds one tick, and tells whether the silence has now lasted too long. */
  outlasts(tickMs: number): boolean {
    this.lengthMs += tickMs;
    // It began somewhere within the first tick.
    return this.lengthMs - tickMs >= this.limitMs;
  }
}
