import { randomBytes } from 'node:crypto';
import type { Clock, Random } from '@howdah/contracts';
import { asyncScheduler } from 'rxjs';

/** The real time. */
export const systemClock: Clock = asyncScheduler;

/** Real chance. Its bytes are fit for secrets. */
export const systemRandom: Random = { next: Math.random, bytes: (length) => randomBytes(length) };
