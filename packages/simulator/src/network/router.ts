import type { Address } from '@howdah/contracts';
import { Subject } from 'rxjs';
import type { VirtualClock } from '../clock/virtual-clock.js';
import type { SeededRandom } from '../random.js';

/** How fast a simulated network is. */
export interface NetworkOptions {
  /** The minimum and maximum delay of a frame, one way. By default 0.1 to 1. */
  readonly latencyMs?: readonly [number, number];
  /** What one connection carries each way. By default a gigabit a second. */
  readonly bytesPerSecond?: number;
}

/** A frame that has just reached its host, and that no process there has seen yet. */
export interface Delivery {
  readonly from: string;
  readonly to: string;
  /** The address at which the server accepted the connection. */
  readonly address: Address;
  /** The same for all the frames of one connection, both ways. */
  readonly connection: symbol;
  /** Whether it was sent by the end that opened the connection. */
  readonly isFromCaller: boolean;
  /** When it was sent, as time since the start. */
  readonly sentMs: number;
  readonly frame: Uint8Array;
}

/** What the {@link Router} needs to know about a host. */
export interface Endpoint {
  readonly name: string;
  readonly random: SeededRandom;
  /** A host without power sends nothing, not even a refusal. */
  readonly hasPower: boolean;
  /** How many times longer than usual its frames take. */
  readonly slowdown: number;
}

/** Two sides that cannot reach each other. Without `others`, the second is everyone else. */
export interface Partition {
  readonly side: ReadonlySet<string>;
  readonly others?: ReadonlySet<string>;
}

/** Moves packets between hosts: decides how long each takes, and whether it gets through. */
export class Router {
  private readonly blocked: (() => void)[] = [];

  /** The active partitions. Call {@link retryBlocked} after removing one. */
  partitions: Partition[] = [];
  /** Every frame, as it arrives. */
  readonly deliveries = new Subject<Delivery>();

  constructor(
    readonly clock: VirtualClock,
    private readonly options: NetworkOptions,
  ) {}

  /** How long the next packet is on its way. */
  latencyMs(from: Endpoint, to: Endpoint): number {
    const [min, max] = this.options.latencyMs ?? [0.1, 1];
    return from.random.between(min, max) * Math.max(from.slowdown, to.slowdown);
  }

  /** How long it takes to send `sizeBytes`, without the latency. */
  transferMs(from: Endpoint, to: Endpoint, sizeBytes: number): number {
    const { bytesPerSecond = 125_000_000 } = this.options;
    return (sizeBytes / bytesPerSecond) * 1000 * Math.max(from.slowdown, to.slowdown);
  }

  /**
   * Calls `arrive` after `delayMs`. A packet that cannot get through waits, as TCP would retransmit
   * it.
   */
  carry(
    from: Endpoint,
    to: Endpoint,
    arrive: () => void,
    delayMs = this.latencyMs(from, to),
  ): void {
    this.clock.schedule(() => {
      if (to.hasPower && !this.isPartitioned(from.name, to.name)) arrive();
      else this.blocked.push(() => this.carry(from, to, arrive));
    }, delayMs);
  }

  /** Sends every waiting packet again. */
  retryBlocked(): void {
    for (const retry of this.blocked.splice(0)) retry();
  }

  private isPartitioned(a: string, b: string): boolean {
    if (a === b) return false;
    return this.partitions.some(({ side, others }) => {
      const isOther = (host: string): boolean => others?.has(host) ?? !side.has(host);
      return (side.has(a) && isOther(b)) || (side.has(b) && isOther(a));
    });
  }
}
