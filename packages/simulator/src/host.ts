import {
  HowdahError,
  type Configuration,
  type Environment,
  type EventSink,
  type Reporter,
} from '@howdah/contracts';
import type { VirtualClock } from './clock/virtual-clock.js';
import { Disk } from './disk/disk.js';
import { Drive, type DiskOptions } from './disk/drive.js';
import { Life } from './life.js';
import type { NetworkCard } from './network/network-card.js';
import type { SeededRandom } from './random.js';

/** What a {@link Host} is given by its simulation. */
export interface HostParts {
  readonly clock: VirtualClock;
  readonly random: SeededRandom;
  readonly card: NetworkCard;
  readonly diskOptions: DiskOptions;
  readonly events: EventSink;
  readonly report: Reporter;
}

/**
 * A simulated machine. There are three ways to bring it down, and each ends every process on it: its
 * timers never fire, its storage and transport calls never return, its events are dropped, and its
 * addresses and locks are free again.
 *
 * | Verb              | What was not synced       | Other hosts                           |
 * | ----------------- | ------------------------- | ------------------------------------- |
 * | {@link kill}      | stays, and is not durable | see connections end; dials are refused |
 * | {@link crash}     | may be lost               | see connections end; dials are refused |
 * | {@link losePower} | may be lost               | hear nothing until it is back         |
 *
 * It comes back when a new process asks for an {@link environment} or opens a disk.
 */
export class Host {
  private readonly disks = new Map<string, { disk: Disk; drive: Drive }>();
  private currentLife: Life;
  private processCount = 0;

  /** A `Simulation` makes its own. */
  constructor(
    /** Its name, which its addresses start with: `node1:8020`. */
    readonly name: string,
    private readonly parts: HostParts,
  ) {
    this.currentLife = new Life(parts.clock);
  }

  /** Whether it is running. */
  get isUp(): boolean {
    return !this.currentLife.isOver;
  }

  /** The world of one new process, until the host next goes down. Each has chance of its own. */
  environment(conf: Configuration = {}): Environment {
    const { card, random, events } = this.parts;
    const life = this.life();
    return {
      transport: card.transport(life),
      clock: life.clock,
      random: random.fork(`process ${this.processCount++}`),
      events: (event) => {
        if (!life.isOver) events(event);
      },
      conf,
    };
  }

  /**
   * The disk called `name`. It is made, empty, on first use.
   * @throws `ALREADY_EXISTS` for `options` that come too late.
   */
  disk(name = 'data', options?: DiskOptions): Disk {
    const label = `${this.name}:${name}`;
    const known = this.disks.get(name);
    if (known && options) {
      throw new HowdahError('ALREADY_EXISTS', `${label} exists. Give its options on first use.`);
    }
    if (known) return known.disk;
    const { random, diskOptions, report } = this.parts;
    const drive = new Drive(label, random.fork(`disk ${name}`), { ...diskOptions, ...options });
    const disk = new Disk(name, drive, {
      life: () => this.life(),
      crash: () => this.crash(),
      report,
    });
    this.disks.set(name, { disk, drive });
    return disk;
  }

  /** Ends its processes as `kill -9` does. The system still holds what they wrote. */
  kill(): void {
    this.goDown('kill');
  }

  /** Ends its processes and loses some of what they did not sync. Other hosts notice at once. */
  crash(): void {
    this.goDown('crash');
  }

  /** A {@link crash} that nobody is told of. Once it is back, a frame on an old connection ends it. */
  losePower(): void {
    this.goDown('power-loss');
  }

  private goDown(fault: 'kill' | 'crash' | 'power-loss'): void {
    this.currentLife.end();
    this.parts.card.goDown({ hasPower: fault !== 'power-loss' });
    for (const { drive } of this.disks.values()) {
      drive.volume.release();
      if (fault !== 'kill') drive.volume.crash(drive.random);
    }
    this.parts.report({ type: 'fault.injected', fault, target: this.name });
  }

  private life(): Life {
    if (this.currentLife.isOver) {
      this.currentLife = new Life(this.parts.clock);
      this.parts.card.comeUp();
      this.parts.report({ type: 'host.restarted', host: this.name });
    }
    return this.currentLife;
  }
}
