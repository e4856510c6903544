import { HowdahError, type Reporter } from '@howdah/contracts';
import { filter, find, scan, type Observable, type Subscription } from 'rxjs';
import type { Delivery, Router } from './router.js';
import type { NetworkCard } from './network-card.js';
import type { Socket } from './socket.js';

/** The name of a host, or of several. */
export type Hosts = string | readonly string[];

/** Selects frames. A field that is left out matches every frame. */
export type Route = Partial<Pick<Delivery, 'from' | 'to' | 'address'>>;

/**
 * The simulated network, with methods that inject faults. Frames on one connection arrive in order,
 * as on TCP, after a delay that the seed decides.
 *
 * ```text
 * cut(a, b)         a ──x── b    open connections end at once; new ones work
 * partition(a, b)   a ──|── b    frames and new connections wait until heal()
 * slow(a, 10)       a ~~~~~ b    frames take ten times as long
 * ```
 *
 * Each method throws `NOT_FOUND` for an unknown host, because a fault that affects nothing would
 * let a test pass by mistake.
 *
 * @example
 * ```ts
 * const cluster = await simulateCluster({ nodes: 3, mapReduce: false });
 * cluster.sim.network.partition('node1', 'namenode');
 * await cluster.runUntil('datanode.dead');
 * cluster.sim.network.heal();
 * ```
 *
 * @see [The simulator](manual:simulator#hosts-disks-and-the-network)
 * @see [The transport spec](manual:spec/transport)
 */
export class Network {
  /** Every frame, at the moment it arrives. A subscriber may inject a fault at that moment. */
  readonly deliveries$: Observable<Delivery>;

  /** Use `Simulation.network` to get one. */
  constructor(
    private readonly router: Router,
    private readonly cards: ReadonlyMap<string, NetworkCard>,
    private readonly report: Reporter,
  ) {
    this.deliveries$ = router.deliveries.asObservable();
  }

  /** How many connections `host` has open. */
  connections(host: string): number {
    return this.card(host).sockets.size;
  }

  /** Breaks the connections between two hosts. Both ends notice at once, and may reconnect. */
  cut(a: string, b: string): void {
    const between = (near: string, far: string): Socket[] =>
      [...this.card(near).sockets].filter((socket) => socket.peerHost === far);
    for (const socket of [...between(a, b), ...between(b, a)]) socket.cut();
    this.report({ type: 'fault.injected', fault: 'cut', target: `${a} | ${b}` });
  }

  /**
   * Blocks all traffic between `side` and `others`, by default every other host. No error is
   * raised: frames and new connections wait until {@link heal} or the returned function is called.
   */
  partition(side: Hosts, others?: Hosts): () => void {
    const { router } = this;
    const names = (hosts: Hosts): Set<string> =>
      new Set([hosts].flat().map((host) => this.card(host).name));
    const partition = {
      side: names(side),
      others: others === undefined ? undefined : names(others),
    };
    router.partitions.push(partition);
    const target = `${String(side)} | ${String(others ?? 'everyone else')}`;
    this.report({ type: 'fault.injected', fault: 'partition', target });
    return () => {
      if (!router.partitions.includes(partition)) return;
      router.partitions = router.partitions.filter((other) => other !== partition);
      this.report({ type: 'fault.ended', fault: 'partition', target });
      router.retryBlocked();
    };
  }

  /** Ends the partitions that name `host`, by default all of them. Waiting frames are delivered. */
  heal(host?: string): void {
    const { router } = this;
    const name = host && this.card(host).name;
    router.partitions = router.partitions.filter(
      ({ side, others }) => name && !side.has(name) && !others?.has(name),
    );
    this.report({ type: 'fault.ended', fault: 'partition', target: host ?? 'everyone' });
    router.retryBlocked();
  }

  /** Makes new frames to and from `host` take `factor` times as long. A factor of 1 undoes it. */
  slow(host: string, factor: number): void {
    this.card(host).slowdown = factor;
    const type = factor === 1 ? 'fault.ended' : 'fault.injected';
    this.report({ type, fault: 'slow-network', target: host });
  }

  /**
   * Calls `action` once, when the `count`-th frame from now arrives on `route`. Unsubscribe to
   * cancel.
   */
  afterFrames(count: number, route: Route, action: () => void): Subscription {
    return this.after(count, () => 1, route, action);
  }

  /**
   * Calls `action` once, when a further `sizeBytes` have arrived on `route`. Unsubscribe to cancel.
   */
  afterBytes(sizeBytes: number, route: Route, action: () => void): Subscription {
    return this.after(sizeBytes, ({ frame }) => frame.length, route, action);
  }

  private after(
    threshold: number,
    measure: (delivery: Delivery) => number,
    { from, to, address }: Route,
    action: () => void,
  ): Subscription {
    for (const host of [from, to]) if (host !== undefined) this.card(host);
    const isOnRoute = (seen: Delivery): boolean =>
      seen.from === (from ?? seen.from) &&
      seen.to === (to ?? seen.to) &&
      seen.address === (address ?? seen.address);
    return this.deliveries$
      .pipe(
        filter(isOnRoute),
        scan((total, delivery) => total + measure(delivery), 0),
        find((total) => total >= threshold),
      )
      .subscribe(() => action());
  }

  private card(host: string): NetworkCard {
    const card = this.cards.get(host);
    if (card) return card;
    const known = [...this.cards.keys()].join(', ');
    throw new HowdahError('NOT_FOUND', `There is no host called ${host}, only: ${known}.`);
  }
}
