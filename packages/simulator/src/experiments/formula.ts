/* Compares the locality of a scheduler that never waits with what random placement predicts. */
import { CLUSTER, total } from './setup.js';

/** Only the first maps of a large job count: see {@link checkFormula}. */
const FIRST_MAPS = 10;
/** A correct scheduler is this far from the formula for about one seed in 15,000. */
const MAX_DEVIATIONS = 4;
const BANDS = [
  [1, 1],
  [2, 3],
  [4, 10],
  [11, Infinity],
] as const;

/** The assignment of a map to a node. */
export interface Launch {
  readonly host: string;
  /** Whether the node holds its block. */
  readonly isLocal: boolean;
}

/** The measured and the predicted locality of a group of maps. */
export interface FormulaRow {
  /** How many blocks their jobs had left, such as `2 to 3`. */
  readonly blocksLeft: string;
  readonly maps: number;
  /** How many of them were node-local. */
  readonly local: number;
  /** How many the formula expects to be. */
  readonly predicted: number;
}

/**
 * How well the measured locality agrees with 1 − (1 − R/M)^K, for R replicas, M nodes and K blocks
 * left.
 */
export interface FormulaCheck {
  /** By the number of blocks left. */
  readonly rows: readonly FormulaRow[];
  /** How many standard deviations the count of local maps lies above the predicted one. */
  readonly deviations: number;
  /** Whether that is within 4 either way. */
  readonly agrees: boolean;
}

/** The probability that a given node holds any of a job's K remaining blocks: 1 − (1 − R/M)^K. */
export function probabilityOfLocal(blocksLeft: number): number {
  return 1 - (1 - CLUSTER.replicas / CLUSTER.nodes) ** blocksLeft;
}

/**
 * The formula assumes a random node. A node that has already run a map of the job has one local
 * block fewer, and late in a large job the remaining blocks are those that the earlier nodes did
 * not have. So this counts only a job's first maps, and only on nodes that are new to the job.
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
      predicted: total(own.map(({ left }) => probabilityOfLocal(left))),
    };
  });
  const variance = total(
    counted.map(({ left }) => probabilityOfLocal(left) * (1 - probabilityOfLocal(left))),
  );
  const deviations =
    total(rows.map(({ local, predicted }) => local - predicted)) / Math.sqrt(variance);
  return { rows, deviations, agrees: Math.abs(deviations) <= MAX_DEVIATIONS };
}
