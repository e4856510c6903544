/* When the other checks have had only a sample: two runs on all of the input, cut in two ways. */
import type { Announce, Check, Facts } from './check-types.js';
import type { Checker } from './checker.js';
import { piecesFor } from './checks.js';
import * as diagnoses from './diagnoses.js';
import { splitFurther, type Input, type InputSplit } from './input.js';
import { JobRun, type EmitLimit } from './job-run.js';
import type { CheckOutcome } from './report.js';
import { USUAL, type Variation } from './variation.js';

const MIB = 2 ** 20;
const INPUT_BYTES = 128 * MIB;
/** The maps' output goes to disk, but the lines of the job's output are held in memory. */
const EMITS: EmitLimit = { pairs: 50_000_000, lines: 500_000, outputBytes: 32 * MIB };
const PIECES = 7;
/** Such a run may be long, so its deadline starts again after this many records or keys. */
const RECORDS_PER_DEADLINE = 1000;

/**
 * Runs the job on every record of `splits`, as `howdah run` would, and again with smaller splits.
 * @param scale - Multiplies the limits.
 */
export async function checkWholeInput(
  checker: Checker,
  splits: readonly InputSplit[],
  scale: number,
  announce: Announce,
): Promise<CheckOutcome> {
  const { subject } = checker.facts;
  const tooLarge = (what: string): CheckOutcome => ({
    status: 'skipped',
    reason: `${what} To run the job on all of it, raise --records.`,
  });
  if (splits.reduce((sum, { split }) => sum + split.sizeBytes, 0) > scale * INPUT_BYTES)
    return tooLarge(`The input is over ${Math.floor((scale * INPUT_BYTES) / MIB)} MiB.`);
  if (subject.stages.length === 1 && !splits.some(({ isSplittable }) => isSplittable))
    return { status: 'skipped', reason: 'No split of this input can be cut further.' };

  const restartDeadline = (): void => announce('the job ran on the whole input');
  let records = 0;
  function onProgress(count: number): void {
    if ((records += count) < RECORDS_PER_DEADLINE) return;
    records = 0;
    restartDeadline();
  }
  const runWithin = (room: number) => (input: Input, variation: Variation) => {
    restartDeadline();
    const { pairs, lines, outputBytes } = EMITS;
    const limit = { pairs: room * pairs, lines: room * lines, outputBytes: room * outputBytes };
    return new JobRun(subject, variation, limit, onProgress).run(input);
  };

  restartDeadline();
  const pieces = piecesFor({ subject, input: { splits, records: [] } }, PIECES);
  const smallerSplits = await splitFurther(subject.inputs(), subject.stages[0]!, splits, pieces);
  const input = { splits, records: [], smallerSplits };
  const first = await runWithin(scale)(input, { ...USUAL });
  if (first.isTooLarge) return tooLarge('The job emits too much on the whole input.');
  if (first.failure !== undefined) return { status: 'failed', cause: first.failure };

  const check: Check = {
    comparisons: () => [[first.variation, { ...first.variation, pieces }]],
    hasSmallExample: false,
    describe: diagnoses.describeMaps,
    diagnose: diagnoses.differsOnWhole,
  };
  const facts: Facts = { ...checker.facts, input };
  // More maps may emit more pairs, which is no fault.
  return checker.withInput(facts, runWithin(2 * scale), first).run([check]);
}
