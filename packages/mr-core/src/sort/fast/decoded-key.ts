import type { DecodingComparator } from '../records.js';

/**
 * A key that takes part in many comparisons. Each call gives a new copy, since a job's function may change
 * what it is given. A key that holds no other object is copied without being decoded again.
 */
export type DecodedKey = () => unknown;

/** The key in a range, whose bytes must stay as they are while it is used. */
export function decodedKey(
  order: DecodingComparator,
  bytes: Uint8Array,
  start: number,
  end: number,
): DecodedKey {
  const key = order.decode(bytes, start, end);
  if (!isObject(key)) return () => key;
  const prototype: unknown = Object.getPrototypeOf(key);
  if (prototype === Array.prototype && !(key as unknown[]).some(isObject))
    return () => (key as unknown[]).slice();
  if (prototype === Object.prototype && !Object.values(key).some(isObject))
    return () => ({ ...key });
  return () => order.decode(bytes, start, end);
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
