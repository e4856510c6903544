/**
 * Does nothing. `promise.catch(ignore)` marks a failure that changes nothing, such as that of a
 * second attempt to clean up.
 */
export function ignore(): undefined {
  return undefined;
}
