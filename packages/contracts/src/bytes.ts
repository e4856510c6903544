import { HowdahError } from './errors.js';

/**
 * Throws `INVALID_ARGUMENT` unless `data` is a `Uint8Array`. A caller in JavaScript may pass anything.
 * @param method - Names the call in the message, such as `append`.
 */
export function checkBytes(data: Uint8Array, method: string): void {
  // Not `instanceof`, which is false for an array that another realm has made.
  if (data?.[Symbol.toStringTag] === 'Uint8Array') return;
  const problem = `${method}() takes a Uint8Array. For text, pass new TextEncoder().encode(text).`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}
