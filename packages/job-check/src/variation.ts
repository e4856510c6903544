/** The order of one key's values. Howdah's own is `rising`; a number is the seed of a shuffle. */
export type ValueOrder = 'rising' | 'falling' | 'emitted' | number;

/** One of the ways in which a cluster might run a job. */
export interface Variation {
  /** How many attempts of each task came before this one. */
  readonly retries: number;
  /** Into how many pieces each split is cut. */
  readonly pieces: number;
  readonly valueOrder: ValueOrder;
  /** How often the combiner runs in the first map, in the second, and so on, repeating. */
  readonly combines: readonly number[];
  /** By default, the job's own number. */
  readonly reducers?: number;
  /** Whether the attempts of a job run in one process, one after another. By default each has its own. */
  readonly reusesProcess?: boolean;
  /** Whether comparators that answer yes or no are replaced with ones that give the order. */
  readonly repairsComparators?: boolean;
  /** The only job of a chain to vary. By default, all. */
  readonly stage?: number;
  /** Moves each fraction that a map emits up or down by a tiny amount, as rounding might. */
  readonly perturbation?: 1 | -1;
  /** What to record, in addition to the output. */
  readonly watch?: 'map' | 'reduce';
}

/** The simplest run: the one that others are compared with. */
export const PLAIN: Variation = { retries: 0, pieces: 1, valueOrder: 'rising', combines: [0] };

/** As `howdah run` does it. */
export const USUAL: Variation = { ...PLAIN, combines: [1] };
