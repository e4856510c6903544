import type { Address } from '@howdah/contracts';
import { Subject } from 'rxjs';
import type { VirtualClock } from '../clock/virtual-clock.js';
import type { SeededRandom } from '../random.js';

/** How fast a simulated network is. */
export interface NetworkOptions {
  /** The least and the greatest delay of a frame, one way. By default 0.1 to 1. */
  readonly latencyMs?: readonly [number, number];
  /** What one connection carries each way. By default a gigabit a second. */
  readonly bytesPerSecond?: number;
}

/** A frame that has just reached its host, and that no process there has seen yet. */
export interface Delivery {
  /** The host that sent it. */
  readonly from: string;
  /** The host that it reached. */
  readonly to: string;
  /** The address that was dialled to make its connection. */
  readonly address: Address;
  /** The same for all the frames of one connection, both ways. */
  readonly connection: symbol;
  /** Whether it was sent by the end that dialled. */
  readonly isFromCaller: boolean;
  /** When it was sent, as time since the start. */
  readonly sentMs: number;
  /** The frame itself. */
  readonly frame: Uint8Array;
}

/** A host, as the cables see it. */
export interface Station {
  readonly name: string;
  readonly random: SeededRandom;
  /** Without power, it does not even refuse. */
  readonly hasPower: boolean;
  /** How many times longer than usual its frames take. */
  readonly slowdown: number;
}

/** Two sides that cannot reach each other. Without `others`, the second is everyone else. */
export interface Partition {
  readonly side: ReadonlySet<string>;
  readonly others?: ReadonlySet<string>;
}

/** The cables and switches: how long a packet takes, and whether it gets through. */
export class Fabric {
  private readonly stalled: (() => void)[] = [];

  /** The partitions in force. Call {@link resume} after removing one. */
  partitions: Partition[] = [];
  /** Every frame, as it arrives. */
  readonly deliveries = new Subject<Delivery>();

  constructor(
    readonly clock: VirtualClock,
    private readonly options: NetworkOptions,
  ) {}

  /** How long the next packet is on its way. */
  latencyMs(from: Station, to: Station): number {
    const [min, max] = this.options.latencyMs ?? [0.1, 1];
    return from.random.between(min, max) * Math.max(from.slowdown, to.slowdown);
  }

  /** How long it takes to put `sizeBytes` on the cable. */
  transferMs(from: Station, to: Station, sizeBytes: number): number {
    const { bytesPerSecond = 125_000_000 } = this.options;
    return (sizeBytes / bytesPerSecond) * 1000 * Math.max(from.slowdown, to.slowdown);
  }

  /** Calls `arrive` after `delayMs`. A packet whose way is blocked waits, as TCP would keep trying. */
  carry(from: Station, to: Station, arrive: () => void, delayMs = this.latencyMs(from, to)): void {
    this.clock.schedule(() => {
      if (to.hasPower && !this.isParted(from.name, to.name)) arrive();
      else this.stalled.push(() => this.carry(from, to, arrive));
    }, delayMs);
  }

  /** Has every waiting packet try again. */
  resume(): void {
    for (const retry of this.stalled.splice(0)) retry();
  }

  private isParted(a: string, b: string): boolean {
    if (a === b) return false;
    return this.partitions.some(({ side, others }) => {
      const isOther = (host: string): boolean => others?.has(host) ?? !side.has(host);
      return (side.has(a) && isOther(b)) || (side.has(b) && isOther(a));
    });
  }
}
