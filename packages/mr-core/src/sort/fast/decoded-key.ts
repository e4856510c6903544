import type { DecodingComparator } from '../records.js';

/** Thousands of keys are held at once, and a decoded one can be ten times its stored size. */
const MAX_HELD_BYTES = 256;

/**
 * A key that takes part in many comparisons. Each call gives a new copy, since a job's function may change
 * what it is given. A short key is decoded only once if it is a primitive, or plain data that holds only those.
 */
export type DecodedKey = () => unknown;

/** The key in a range, whose bytes must stay as they are while it is used. */
export function decodedKey(
  order: DecodingComparator,
  bytes: Uint8Array,
  start: number,
  end: number,
): DecodedKey {
  const isShort = end - start <= MAX_HELD_BYTES;
  const copy = isShort ? copierOf(order.decode(bytes, start, end), order.hasPlainKeys) : undefined;
  return copy ?? (() => order.decode(bytes, start, end));
}

function copierOf(key: unknown, isPlain: boolean): DecodedKey | undefined {
  if (!isObject(key)) return () => key;
  if (!isPlain) return undefined;
  if (Array.isArray(key)) return key.some(isObject) ? undefined : () => key.slice();
  const isRecord = Object.getPrototypeOf(key) === Object.prototype;
  return isRecord && !Object.values(key).some(isObject) ? () => ({ ...key }) : undefined;
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
