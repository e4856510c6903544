/**
 * Asserts something that the code's own logic guarantees. A failure is a bug in Howdah, and never a
 * user's mistake, so it is a plain `Error`.
 * @param rule - What must hold, such as `a running attempt has a tracker`.
 */
export function invariant(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new Error(`An invariant is broken: ${rule}. This is a bug in Howdah.`);
}

/**
 * Returns a value that the code's own logic guarantees to be there. See {@link invariant}.
 * @param what - Names the value, such as `the last block of an open file`.
 */
export function required<T>(value: T | undefined | null, what: string): T {
  if (value !== undefined && value !== null) return value;
  throw new Error(`An invariant is broken: ${what} is missing. This is a bug in Howdah.`);
}
