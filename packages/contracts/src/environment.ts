import type { SchedulerLike } from 'rxjs';
import type { Configuration } from './configuration.js';
import type { EventSink } from './events.js';
import type { Transport } from './transport.js';

/** Time, real or virtual. `now()` counts milliseconds since 1970. */
export type Clock = SchedulerLike;

/** Chance, real or seeded. */
export interface Random {
  /** A number from 0 up to, but not including, 1. */
  next(): number;
  /** Bytes for secrets and challenges. Outside a simulation nobody can predict them. */
  bytes(length: number): Uint8Array;
}

/** Where a node stands in the network. Daemons on one machine share a `host`. */
export interface NodeLocation {
  /** Such as `node1`. */
  readonly host: string;
  /** Such as `/rack1`. */
  readonly rack: string;
}

/** All that a daemon or a client knows of the world. A simulation swaps it whole. */
export interface Environment {
  /** How it reaches the others. */
  readonly transport: Transport;
  /** Its only source of time. */
  readonly clock: Clock;
  /** Its only source of chance. */
  readonly random: Random;
  /** Where it reports what it did, and why. */
  readonly events: EventSink;
  /** Hadoop's configuration keys. */
  readonly conf: Configuration;
}
