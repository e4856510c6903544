import type { SeededRandom } from '../../random.js';

/** The draws that a plan is made with. */
export class Dice {
  constructor(private readonly random: SeededRandom) {}

  /** A whole number from `min` to `max`, both included. */
  from(min: number, max: number): number {
    return min + this.random.below(max - min + 1);
  }

  /** One of `choices`. To favour one, repeat it. */
  pick<const T>(...choices: readonly T[]): T {
    return this.random.pick(choices);
  }

  /** True once in `times`. */
  oneIn(times: number): boolean {
    return this.random.below(times) === 0;
  }

  /** From `min` to `max` things. */
  some<T>(min: number, max: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.from(min, max) }, (_, index) => make(index));
  }
}
