import type { Clock, Random } from '@howdah/contracts';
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
