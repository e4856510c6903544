import { required } from '@howdah/contracts';

/** A pool's or a job's claim on the slots of one type. Hadoop's `Schedulable`. */
export interface Claim {
  /** The slots that it could use, those that it holds included. */
  readonly demand: number;
  /** The slots that it is guaranteed, if it can use them. */
  readonly minShare: number;
  /** Its part of the slots, relative to the others. Above 0. */
  readonly weight: number;
}

/** A claim, and the slots that it holds. */
export interface Holder extends Claim {
  readonly held: number;
}

const BISECTIONS = 45;
/** Shares are given to a millionth of a slot. */
const PRECISION = 1e6;

/**
 * Divides `slots` by weighted max-min fairness. Each claim gets `weight * level` slots, but at least
 * its minimum and at most its demand. A bisection finds the level at which the slots are used up.
 * Minimums that exceed the slots are not scaled down.
 *
 * @example
 * ```ts
 * const claims = [10, 100, 100].map((demand) => ({ demand, minShare: 0, weight: 1 }));
 * fairShares(claims, 100); // [10, 45, 45].
 * ```
 */
export function fairShares(claims: readonly Claim[], slots: number): number[] {
  const heaviest = claims.reduce((most, { weight }) => Math.max(most, weight), 0);
  const sharesAt = (level: number): number[] =>
    claims.map(({ demand, minShare, weight }) =>
      Math.min(demand, Math.max(minShare, (weight / heaviest) * level)),
    );
  const wanted = Math.min(slots, sum(claims.map(({ demand }) => demand)));
  let [low, high] = [0, 1];
  while (sum(sharesAt(high)) < wanted) high *= 2;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (sum(sharesAt(middle)) < wanted) low = middle;
    else high = middle;
  }
  // Bisection only comes near, and a share of 2 must be neither 1.999… nor 2.000…1 to preemption.
  return sharesAt(high).map((share) => Math.round(share * PRECISION) / PRECISION);
}

/** The share of one claim, in a result of {@link fairShares}. */
export function shareAt(shares: readonly number[], index: number): number {
  return required(shares[index], 'the share of a claim');
}

/** The part of its minimum share that a claim can use. */
export function guaranteeOf({ minShare, demand }: Claim): number {
  return Math.min(minShare, demand);
}

/** Whether it holds less than its {@link guaranteeOf | guarantee}. */
export function isBelowMinimum(holder: Holder): boolean {
  return holder.held < guaranteeOf(holder);
}

/**
 * Sorts by who gets the next slot: first those below their minimum, then the fewest slots for the
 * weight.
 */
export function byNeed(a: Holder, b: Holder): number {
  if (isBelowMinimum(a) !== isBelowMinimum(b)) return isBelowMinimum(a) ? -1 : 1;
  if (isBelowMinimum(a)) return a.held / guaranteeOf(a) - b.held / guaranteeOf(b);
  return a.held / a.weight - b.held / b.weight;
}

/** Adds up numbers; 0 for none. */
export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
