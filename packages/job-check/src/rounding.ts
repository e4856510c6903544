/* Tells a difference that comes from the rounding of fractions from one that does not. */
import type { Facts, RunJob } from './check-types.js';
import type { Input } from './input.js';
import { differenceOf, type Difference } from './lines.js';
import { ROUNDING, type Tolerance } from './numbers.js';
import type { Variation } from './variation.js';

/** What is left of a sum that should be 0, as a share of the largest number in it, at most. */
const CANCELLATION = 1e-11;
/** However large the numbers that cancel, an error above this is one that a reader would notice. */
const NOTICEABLE = 1e-4;
/** A combiner's sums are rounded to about six digits when awk prints them, or a float stores them. */
const SHORT_ROUNDING = 2e-5;

/** How far rounding alone may move the output of a run. */
export function toleranceOf({ subject, observed }: Facts, { combines }: Variation): Tolerance {
  const hasFloats = subject.stages.some(({ job }) =>
    job.mapOutputCodecs.value.className.endsWith('.FloatWritable'),
  );
  const scale = observed.largestFraction || 1;
  return combines.some(Boolean) && (subject.isStreaming || hasFloats)
    ? { relative: SHORT_ROUNDING, absolute: SHORT_ROUNDING * Math.min(1, scale) }
    : { relative: ROUNDING, absolute: Math.min(NOTICEABLE, CANCELLATION * scale) };
}

/** Whether the lines differ by no more than the digits that a sum of the job's largest values loses. */
export function isCancellation({ observed }: Facts, [first, second]: Difference): boolean {
  const share = Math.min(CANCELLATION, observed.mostValues ** 2 * Number.EPSILON);
  const absolute = share * Math.max(observed.largestFraction, -observed.lowestNumber);
  return !differenceOf(first, second, { relative: ROUNDING, absolute, includesWhole: true });
}

/**
 * A mean of 2.345 prints as 2.34 or as 2.35, and a sum of 1 passes `>= 1` or not, depending on its last
 * bit. A difference is of that kind if the same lines change when the values are moved down and up by a
 * tiny amount.
 */
export async function isOnEdge(
  runJob: RunJob,
  input: Input,
  variation: Variation,
  [first, second]: Difference,
): Promise<boolean> {
  const down = await runJob(input, { ...variation, perturbation: -1 });
  const up = await runJob(input, { ...variation, perturbation: 1 });
  if ((down.failure ?? up.failure) !== undefined) return false;
  const tolerance = { relative: ROUNDING, absolute: 0 };
  const onEdge = differenceOf(down.lines, up.lines, tolerance)?.flat() ?? [];
  const left = differenceOf([...first, ...second], onEdge, tolerance);
  return !left || left[0].length === 0;
}
