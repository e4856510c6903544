/**
 * As `JSON.stringify`, but bigints keep every digit, NaN stays NaN, bytes and a `Set` are arrays,
 * and a `Map` is an object.
 */
export function toJson(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint8Array) return `[${value.join(',')}]`;
  if (Array.isArray(value) || value instanceof Set) return `[${[...value].map(toJson).join(',')}]`;
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  const defined = entries.filter(([, item]) => item !== undefined);
  return `{${defined.map(([key, item]) => `${toJson(jsonName(key))}:${toJson(item)}`).join(',')}}`;
}

/** The name under which the key of a `Map` is printed. JSON has only strings for names. */
export function jsonName(key: unknown): string {
  return typeof key === 'string' ? key : toJson(key);
}
