import type { SchedulerLike } from 'rxjs';
import type { Configuration } from './configuration.js';
import type { EventSink } from './events.js';
import type { Transport } from './transport.js';

/** Time, real or virtual. `now()` counts milliseconds since 1970. */
export type Clock = SchedulerLike;

/** A source of randomness, real or seeded. */
export interface Random {
  /** A number from 0 up to, but not including, 1. */
  next(): number;
  /** Bytes for secrets and challenges. Outside a simulation nobody can predict them. */
  bytes(length: number): Uint8Array;
}

/**
 * All that a daemon or a client can reach outside itself. The cores take one of these and do no I/O of
 * their own, so the same code runs on a network, in a simulation and in a browser.
 *
 * @example
 * ```ts
 * const environment = systemEnvironment({ transport: tcp(), events: console.log });
 * ```
 * @see [Architecture](manual:architecture#rules)
 */
export interface Environment {
  readonly transport: Transport;
  /** The only source of time: the cores never call `Date.now` or `setTimeout`. */
  readonly clock: Clock;
  /** The only source of randomness, so that a seed can replay a run. */
  readonly random: Random;
  /** Takes each report of what was done, and why. */
  readonly events: EventSink;
  readonly conf: Configuration;
}
