/* Holds a scheduler that never waits against what chance alone predicts. */
import { RIG, total } from './rig.js';

/** Of a larger job, only the first maps count: see {@link checkFormula}. */
const FIRST_MAPS = 10;
/** A right scheduler is this far from the formula for about one seed in 15,000. */
const MAX_DEVIATIONS = 4;
const BANDS = [
  [1, 1],
  [2, 3],
  [4, 10],
  [11, Infinity],
] as const;

/** A map, as it was given to a node. */
export interface Launch {
  /** The node. */
  readonly host: string;
  /** Whether the node holds its block. */
  readonly isLocal: boolean;
}

/** Some launches, against the formula. */
export interface FormulaRow {
  /** How many blocks their jobs had left, such as `2 to 3`. */
  readonly blocksLeft: string;
  /** How many launches. */
  readonly maps: number;
  /** How many of them were node-local. */
  readonly local: number;
  /** How many the formula expects to be. */
  readonly predicted: number;
}

/** How well launches agree with `chanceOfLocal`. */
export interface FormulaCheck {
  /** By the number of blocks left. */
  readonly rows: readonly FormulaRow[];
  /** How many standard deviations the count of local maps lies above the predicted one. */
  readonly deviations: number;
  /** Whether that is within 4 either way. */
  readonly agrees: boolean;
}

/** The chance that a given node holds any of a job's `blocksLeft` blocks: 1 − (1 − R/M)^K. */
export function chanceOfLocal(blocksLeft: number): number {
  return 1 - (1 - RIG.replicas / RIG.nodes) ** blocksLeft;
}

/**
 * The formula is for a node picked by chance. One that has had a map of the job has used up its
 * share, and late in a large job the blocks left are just those that the nodes so far lacked. So only
 * a job's first maps count, and only on nodes that are new to it.
 * @param jobs - All the launches of each job, in order.
 */
export function checkFormula(jobs: readonly (readonly Launch[])[]): FormulaCheck {
  const counted = jobs.flatMap((launches) =>
    launches
      .slice(0, FIRST_MAPS)
      .map((launch, i) => ({ ...launch, left: launches.length - i }))
      .filter(({ host }, i) => launches.findIndex((earlier) => earlier.host === host) === i),
  );
  const rows = BANDS.map(([least, most]): FormulaRow => {
    const own = counted.filter(({ left }) => left >= least && left <= most);
    return {
      blocksLeft:
        most === Infinity ? `over ${least - 1}` : [...new Set([least, most])].join(' to '),
      maps: own.length,
      local: own.filter(({ isLocal }) => isLocal).length,
      predicted: total(own.map(({ left }) => chanceOfLocal(left))),
    };
  });
  const variance = total(
    counted.map(({ left }) => chanceOfLocal(left) * (1 - chanceOfLocal(left))),
  );
  const deviations =
    total(rows.map(({ local, predicted }) => local - predicted)) / Math.sqrt(variance);
  return { rows, deviations, agrees: Math.abs(deviations) <= MAX_DEVIATIONS };
}
