import type { Clock, Environment, Random } from '@howdah/contracts';
import { asyncScheduler } from 'rxjs';

/** The most that `getRandomValues` fills in one call. */
const MAX_RANDOM_BYTES = 65_536;

/** The real time. */
export const systemClock: Clock = asyncScheduler;

/** Real randomness, in Node or a browser. Its bytes are fit for secrets. */
export const systemRandom: Random = {
  next: Math.random,
  bytes(length) {
    const bytes = new Uint8Array(length);
    for (let start = 0; start < length; start += MAX_RANDOM_BYTES)
      crypto.getRandomValues(bytes.subarray(start, start + MAX_RANDOM_BYTES));
    return bytes;
  },
};

/**
 * What a daemon or a client needs, on the real machine. Only the transport has no default. The clock
 * and the randomness are the system's, no key is set, and events are dropped.
 */
export function systemEnvironment(
  parts: Pick<Environment, 'transport'> & Partial<Environment>,
): Environment {
  const { transport, clock = systemClock, random = systemRandom } = parts;
  const { events = () => undefined, conf = {} } = parts;
  return { transport, clock, random, events, conf };
}
