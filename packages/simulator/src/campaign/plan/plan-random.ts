import type { SeededRandom } from '../../random.js';

/** The random choices that a plan is built from. */
export class PlanRandom {
  constructor(private readonly random: SeededRandom) {}

  /** A whole number from `min` to `max`, both included. */
  integer(min: number, max: number): number {
    return min + this.random.below(max - min + 1);
  }

  /** One of `choices`. Repeat a choice to make it more likely. */
  pick<const T>(...choices: readonly T[]): T {
    return this.random.pick(choices);
  }

  /** True with a probability of 1 / `times`. */
  oneIn(times: number): boolean {
    return this.random.below(times) === 0;
  }

  /** A list of `min` to `max` items, each made by `make`. */
  list<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.integer(min, max) }, (_, index) => make(index));
  }
}
