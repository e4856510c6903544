import { reporter, type EventSink, type HowdahEvent, type Reporter } from '@howdah/contracts';
import { Subject, type Observable } from 'rxjs';
import { VirtualClock } from './clock/virtual-clock.js';
import type { DiskOptions } from './disk/drive.js';
import { Host } from './host.js';
import { Fabric, type NetworkOptions } from './network/fabric.js';
import { NetworkCard } from './network/network-card.js';
import { Network } from './network/network.js';
import { seededRandom, type SeededRandom } from './random.js';

/** The hardware of a {@link Simulation}. */
export interface SimulationOptions {
  /** How fast the network is. */
  readonly network?: NetworkOptions;
  /** How large and fast each disk is, unless it is given options of its own. */
  readonly disk?: DiskOptions;
}

/** Hosts, their disks and the network between them, on one clock. The seed fixes all that happens. */
export class Simulation {
  private readonly hosts = new Map<string, Host>();
  private readonly cards = new Map<string, NetworkCard>();
  private readonly trace: HowdahEvent[] = [];
  private readonly news = new Subject<HowdahEvent>();
  private readonly fabric: Fabric;
  private toldEvents = 0;

  /** Its time. A timer set here belongs to no host, so it suits a fault that is to come later. */
  readonly clock = new VirtualClock();
  /** Chance for the test itself. Drawing from it changes nothing else. */
  readonly random: SeededRandom;
  /** The faults between hosts. */
  readonly network: Network;
  /** Adds to the event stream, in the simulator's name. */
  readonly report: Reporter;
  /** All that was reported so far, faults included, in order. */
  readonly events: readonly HowdahEvent[] = this.trace;
  /** Each event as it is reported. A subscriber may cause any fault on the spot. */
  readonly events$: Observable<HowdahEvent> = this.news.asObservable();

  constructor(
    /** What replays it. */
    readonly seed: number | string,
    private readonly options: SimulationOptions = {},
  ) {
    this.random = seededRandom(seed);
    this.report = reporter({ clock: this.clock, events: this.record }, 'simulator');
    this.fabric = new Fabric(this.clock, options.network ?? {});
    this.network = new Network(this.fabric, this.cards, this.report);
  }

  /** The host called `name`. It is made on first use. */
  host(name: string): Host {
    const known = this.hosts.get(name);
    if (known) return known;
    const random = this.random.fork(`host ${name}`);
    const card = new NetworkCard(name, random.fork('network'), this.fabric, this.cards);
    const host = new Host(name, {
      clock: this.clock,
      random,
      card,
      diskOptions: this.options.disk ?? {},
      events: this.record,
      report: this.report,
    });
    this.cards.set(name, card);
    this.hosts.set(name, host);
    return host;
  }

  /** Lets one thing happen. See {@link VirtualClock.step}. */
  step(): Promise<boolean> {
    return this.clock.step();
  }

  /** Lets `durationMs` pass. See {@link VirtualClock.runFor}. */
  runFor(durationMs: number): Promise<void> {
    return this.clock.runFor(durationMs);
  }

  /** Runs until `isDone()`. See {@link VirtualClock.runUntil}. */
  runUntil(isDone: () => boolean, limitMs?: number): Promise<void> {
    return this.clock.runUntil(isDone, limitMs);
  }

  /** Runs until `work` settles. See {@link VirtualClock.run}. */
  run<T>(work: PromiseLike<T> | (() => PromiseLike<T>), limitMs?: number): Promise<T> {
    return this.clock.run(work, limitMs);
  }

  private readonly record: EventSink = (event) => {
    // If a subscriber causes an event, the other subscribers must still hear of the cause first.
    if (this.trace.push(event) > this.toldEvents + 1) return;
    for (; this.toldEvents < this.trace.length; this.toldEvents++) {
      this.news.next(this.trace[this.toldEvents]!);
    }
  };
}
