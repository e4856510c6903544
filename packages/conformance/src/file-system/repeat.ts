import { upTo } from '../payloads.js';
import { startTimeBudget } from '../time-budget.js';

/** Past `atLeast`, work stops once it has taken this long. */
const BUDGET = { cpuMs: 600, elapsedMs: 3000 };

/** How often to repeat something. */
export interface Repeats {
  /** So often, however slow the adapter is. */
  readonly atLeast: number;
  /** So often, if the adapter is quick enough. Time decides only how much is tried, never the result. */
  readonly atMost: number;
  /** How many calls run at the same time; 1 by default. */
  readonly atOnce?: number;
}

/** Calls `work` with 0, 1, 2 and so on, and resolves to the number of calls. */
export async function repeat(
  { atLeast, atMost, atOnce = 1 }: Repeats,
  work: (index: number) => Promise<unknown>,
): Promise<number> {
  const hasTimeLeft = startTimeBudget(BUDGET);
  let count = 0;
  async function keepWorking(): Promise<void> {
    while (count < atLeast || (count < atMost && hasTimeLeft())) await work(count++);
  }
  await Promise.all(upTo(atOnce).map(keepWorking));
  return count;
}
