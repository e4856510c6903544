import { baseName } from '@howdah/contracts';
import { defaultDeadlineMs } from '@howdah/isolation';
import { showRecord } from '@howdah/mr-core/engine';
import type { Check, Comparison, Evidence, Facts } from './check-types.js';
import { checks } from './checks.js';
import type { Input, InputRecord } from './input.js';
import type { JobRun } from './job-run.js';
import { differenceOf, excerpt, excerptsOf, type Difference } from './lines.js';
import { ROUNDING, type Tolerance } from './numbers.js';
import type { CheckOutcome, Example, ExampleRun } from './report.js';
import { shrink } from './shrink.js';
import type { Stage } from './subject.js';
import type { Variation } from './variation.js';

/** What is left of a sum that should be 0, as a share of the largest number in it, at most. */
const CANCELLATION = 1e-11;
/** A combiner's sums are rounded to about six digits when awk prints them, or a float stores them. */
const SHORT_ROUNDING = 2e-5;
/** A job that is random may still do the same thing twice. */
const TRIES_OF_RANDOM = 4;

/** Runs the job once. */
export type RunJob = (input: Input, variation: Variation) => Promise<JobRun>;

/** Runs checks, and turns a difference into a small example. */
export class Checker {
  /** The last two runs on the whole input, since the next comparison often has one of them too. */
  private recent: JobRun[] = [];

  constructor(
    private readonly facts: Facts,
    private readonly runJob: RunJob,
  ) {}

  /** Runs the check's comparisons, until two runs differ. */
  async run(check: Check): Promise<CheckOutcome> {
    const { facts } = this;
    const reason = check.skip?.(facts);
    if (reason) return { status: 'skipped', reason };
    let hasRun = false;
    for (const comparison of check.comparisons(facts)) {
      const runs = [await this.onWhole(comparison[0]), await this.onWhole(comparison[1])] as const;
      hasRun ||= runs.every(({ failure }) => failure === undefined);
      const evidence = await this.compare(check, facts.input, runs);
      if (evidence) return this.explain(check, evidence);
    }
    return hasRun
      ? { status: 'passed' }
      : { status: 'skipped', reason: 'The job fails without its combiner.' };
  }

  private async onWhole(variation: Variation): Promise<JobRun> {
    const run =
      this.recent.find((one) => one.variation === variation) ??
      (await this.runJob(this.facts.input, variation));
    this.recent = [run, ...this.recent].slice(0, 2);
    return run;
  }

  private async tryOn(
    check: Check,
    input: Input,
    [first, second]: Comparison,
  ): Promise<Evidence | undefined> {
    return this.compare(check, input, [
      await this.runJob(input, first),
      await this.runJob(input, second),
    ]);
  }

  private async compare(
    check: Check,
    input: Input,
    runs: Evidence['runs'],
  ): Promise<Evidence | undefined> {
    const [first, second] = runs;
    const failures = runs.filter(({ failure }) => failure !== undefined).length;
    if (failures === 2) return undefined;
    const tolerance = this.toleranceFor(check);
    const inMaps =
      failures === 0
        ? differenceOf(first.observed.mapLines, second.observed.mapLines, tolerance)
        : undefined;
    const difference =
      failures > 0
        ? ([first.lines, second.lines] as const)
        : (inMaps ?? differenceOf(first.lines, second.lines, tolerance));
    if (!difference) return undefined;
    const evidence = { input, runs, difference, isInMaps: inMaps !== undefined };
    if (check.owns?.(evidence) === false) return undefined;
    const mayBeRounding = failures === 0 && !inMaps && this.facts.observed.largestFraction > 0;
    return mayBeRounding && (await this.isRounding(input, first.variation, difference))
      ? undefined
      : evidence;
  }

  private toleranceFor(check: Check): Tolerance {
    const { subject, observed } = this.facts;
    const hasFloats = subject.stages.some(({ job }) =>
      job.mapOutputCodecs.value.className.endsWith('.FloatWritable'),
    );
    const isShort = check === checks.combiner && (subject.isStreaming || hasFloats);
    const scale = observed.largestFraction || 1;
    return isShort
      ? { relative: SHORT_ROUNDING, absolute: SHORT_ROUNDING * Math.min(1, scale) }
      : { relative: ROUNDING, absolute: CANCELLATION * scale };
  }

  /**
   * A mean of 2.345 prints as 2.34 or as 2.35, and a sum of 1 passes `>= 1` or not, depending on its last
   * bit. A difference is due to rounding if the same lines change when the values are moved down and up
   * by a tiny amount.
   */
  private async isRounding(
    input: Input,
    variation: Variation,
    [first, second]: Difference,
  ): Promise<boolean> {
    const down = await this.runJob(input, { ...variation, perturbation: -1 });
    const up = await this.runJob(input, { ...variation, perturbation: 1 });
    if ((down.failure ?? up.failure) !== undefined) return false;
    const tolerance = { relative: ROUNDING, absolute: 0 };
    const onEdge = differenceOf(down.lines, up.lines, tolerance)?.flat() ?? [];
    const left = differenceOf([...first, ...second], onEdge, tolerance);
    return !left || left[0].length === 0;
  }

  private async explain(check: Check, found: Evidence): Promise<CheckOutcome> {
    const { subject } = this.facts;
    const { stage, evidence: narrowed } = await this.findFaultyStage(check, found);
    const comparison = narrowed.runs.map(({ variation }) => ({
      watch: 'reduce',
      ...variation,
    })) as unknown as Comparison;
    const kindOf = ({ runs, isInMaps }: Evidence): string =>
      String([isInMaps, ...runs.map(({ failure }) => failure === undefined)]);
    const shows = async (records: readonly InputRecord[]): Promise<Evidence | undefined> => {
      for (let tries = check === checks.retries ? TRIES_OF_RANDOM : 1; tries > 0; tries--) {
        const evidence = await this.tryOn(check, { ...found.input, records }, comparison);
        if (evidence && kindOf(evidence) === kindOf(narrowed)) return evidence;
      }
      return undefined;
    };
    const { records } = found.input;
    const shrunk = await shrink(records, narrowed, shows, defaultDeadlineMs());
    // Even if no record could be removed, the example needs the calls of reduce.
    const evidence =
      shrunk.evidence === narrowed ? ((await shows(records)) ?? narrowed) : shrunk.evidence;

    const faulty = stage ?? subject.stages[0]!;
    const { isWarning, cause, remedy } = check.diagnose(evidence, faulty, subject);
    const { length } = subject.stages;
    const where =
      length === 1
        ? ''
        : stage
          ? `In job ${stage.index + 1} of ${length}: `
          : 'In several jobs of the chain together: ';
    const example = exampleOf(check, evidence, faulty);
    return { status: isWarning ? 'warning' : 'failed', cause: where + cause, example, remedy };
  }

  /** The first job of a chain that shows the fault when it alone is varied. */
  private async findFaultyStage(
    check: Check,
    found: Evidence,
  ): Promise<{ stage?: Stage; evidence: Evidence }> {
    const { stages } = this.facts.subject;
    for (const stage of stages.length > 1 ? stages : []) {
      const only = ({ variation }: JobRun): Variation => ({ ...variation, stage: stage.index });
      const evidence = await this.tryOn(check, found.input, [
        only(found.runs[0]),
        only(found.runs[1]),
      ]);
      if (evidence) return { stage, evidence };
    }
    return { evidence: found };
  }
}

function exampleOf(check: Check, evidence: Evidence, stage: Stage): Example {
  const outputs = excerptsOf(evidence.difference);
  const sideOf = (side: 0 | 1): ExampleRun => {
    const { variation, observed, failure } = evidence.runs[side];
    const hasSeveral = (variation.reducers ?? stage.reducers) > 1;
    const calls = excerpt(observed.calls, ({ words, reducer }) =>
      hasSeveral ? `${words}, at reducer ${reducer}` : words,
    );
    return {
      how:
        check.describe(variation, evidence, stage) +
        (evidence.isInMaps ? "; the map's output" : ''),
      calls: calls.count > 0 ? calls : undefined,
      output: outputs[side],
      failure,
    };
  };
  const records = excerpt(evidence.input.records, ({ origin, offset, raw }) => ({
    place: `${baseName(origin.split.file.path)}, offset ${offset}`,
    text: showRecord(raw),
  }));
  return { records, runs: [sideOf(0), sideOf(1)] };
}
