import { reporter, type EventSink, type HowdahEvent, type Reporter } from '@howdah/contracts';
import { Subject, type Observable } from 'rxjs';
import { VirtualClock } from './clock/virtual-clock.js';
import type { DiskOptions } from './disk/drive.js';
import { Host } from './host.js';
import { Router, type NetworkOptions } from './network/router.js';
import { NetworkCard } from './network/network-card.js';
import { Network } from './network/network.js';
import { seededRandom, type SeededRandom } from './random.js';

/** The hardware of a {@link Simulation}. */
export interface SimulationOptions {
  readonly network?: NetworkOptions;
  /** How large and fast each disk is, unless it is given options of its own. */
  readonly disk?: DiskOptions;
}

/**
 * A set of simulated hosts, with their disks and the network between them, on one virtual clock.
 * The seed decides every delay and every random choice, so a run can be repeated exactly.
 *
 * ```text
 * Simulation ─┬─ clock     one VirtualClock for all hosts
 *             ├─ network   cut, partition, slow
 *             ├─ host(name) ─┬─ environment()   for a daemon: transport, clock, randomness
 *             │              └─ disk(name)      open() gives a daemon its Storage
 *             └─ events    what the daemons reported, and every fault
 * ```
 *
 * Nothing happens until the clock runs, so pass each promise to {@link run}. For a simulation that
 * already has Howdah's daemons on it, use `simulateCluster`.
 *
 * @example
 * ```ts
 * const sim = new Simulation(42);
 * const host = sim.host('node1');
 * const file = await sim.run(host.disk().open().create('edits'));
 * await sim.run(file.append(Uint8Array.of(1, 2, 3)));
 * await sim.run(file.sync());
 * host.crash();
 * console.log(host.disk().contents('edits').length); // 3
 * ```
 *
 * @see [The simulator](manual:simulator#hosts-disks-and-the-network)
 */
export class Simulation {
  private readonly hosts = new Map<string, Host>();
  private readonly cards = new Map<string, NetworkCard>();
  private readonly trace: HowdahEvent[] = [];
  private readonly subject = new Subject<HowdahEvent>();
  private readonly router: Router;
  private emittedCount = 0;

  /** A timer set here belongs to no host and survives crashes, so use it to schedule a fault. */
  readonly clock = new VirtualClock();
  /** Randomness for the test itself. Using it does not affect the hosts. */
  readonly random: SeededRandom;
  /** Injects faults between hosts. */
  readonly network: Network;
  /** Adds an event whose source is `simulator`. */
  readonly report: Reporter;
  /** All that was reported so far, faults included, in order. */
  readonly events: readonly HowdahEvent[] = this.trace;
  /** Each event as it is reported. A subscriber may inject a fault at that moment. */
  readonly events$: Observable<HowdahEvent> = this.subject.asObservable();

  constructor(
    readonly seed: number | string,
    private readonly options: SimulationOptions = {},
  ) {
    this.random = seededRandom(seed);
    this.report = reporter({ clock: this.clock, events: this.record }, 'simulator');
    this.router = new Router(this.clock, options.network ?? {});
    this.network = new Network(this.router, this.cards, this.report);
  }

  /** The host called `name`. It is made on first use. */
  host(name: string): Host {
    const known = this.hosts.get(name);
    if (known) return known;
    const random = this.random.fork(`host ${name}`);
    const card = new NetworkCard(name, random.fork('network'), this.router, this.cards);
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

  /** Fires the next timer. See {@link VirtualClock.step}. */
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
    // If a subscriber causes an event, the other subscribers must still receive the cause first.
    if (this.trace.push(event) > this.emittedCount + 1) return;
    for (; this.emittedCount < this.trace.length; this.emittedCount++) {
      this.subject.next(this.trace[this.emittedCount]!);
    }
  };
}
