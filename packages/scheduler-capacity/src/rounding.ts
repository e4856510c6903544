/* Percentages are written in decimals, so a product may just miss the whole number that was meant. */

/** A third, written as 33.33%, must make one slot of three. */
const SLOT_TOLERANCE = 0.01;
/** 1.1% of 3000 comes out as 33.00000000000001. */
const FLOAT_TOLERANCE = 1e-9;

/** Rounds down, except for what is within a hundredth of the next slot. */
export function wholeSlots(slots: number): number {
  return Math.floor(slots + SLOT_TOLERANCE + FLOAT_TOLERANCE);
}

/** Rounds up what is above 0, ignoring floating-point error. */
export function roundUp(count: number): number {
  return Math.max(1, Math.ceil(count - FLOAT_TOLERANCE));
}
