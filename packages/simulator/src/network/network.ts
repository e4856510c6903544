import { HowdahError, type Reporter } from '@howdah/contracts';
import { filter, find, scan, type Observable, type Subscription } from 'rxjs';
import type { Delivery, Fabric } from './fabric.js';
import type { NetworkCard } from './network-card.js';
import type { Socket } from './socket.js';

/** The name of a host, or of several. */
export type Hosts = string | readonly string[];

/** Some of the traffic. Whatever is left out matches anything. */
export type Route = Partial<Pick<Delivery, 'from' | 'to' | 'address'>>;

/**
 * What can go wrong between hosts. Each verb throws `NOT_FOUND` for a host that the simulation does
 * not have, since a fault that hits nothing would let a test pass for no reason.
 */
export class Network {
  /** Every frame, at the moment it arrives. A subscriber may cause any fault on the spot. */
  readonly deliveries$: Observable<Delivery>;

  /** A `Simulation` makes its own. */
  constructor(
    private readonly fabric: Fabric,
    private readonly cards: ReadonlyMap<string, NetworkCard>,
    private readonly report: Reporter,
  ) {
    this.deliveries$ = fabric.deliveries.asObservable();
  }

  /** How many connections `host` has open. */
  connections(host: string): number {
    return this.card(host).sockets.size;
  }

  /** Breaks the connections between two hosts. Both ends notice at once, and may dial again. */
  cut(a: string, b: string): void {
    const between = (near: string, far: string): Socket[] =>
      [...this.card(near).sockets].filter((socket) => socket.peerHost === far);
    for (const socket of [...between(a, b), ...between(b, a)]) socket.cut();
    this.report({ type: 'fault.injected', fault: 'cut', target: `${a} | ${b}` });
  }

  /**
   * Pulls the cable between `side` and `others`, by default everyone else. Nobody is told: frames
   * and dials just wait, until {@link heal}, or until the function that this returns is called.
   */
  partition(side: Hosts, others?: Hosts): () => void {
    const { fabric } = this;
    const names = (hosts: Hosts): Set<string> =>
      new Set([hosts].flat().map((host) => this.card(host).name));
    const partition = {
      side: names(side),
      others: others === undefined ? undefined : names(others),
    };
    fabric.partitions.push(partition);
    const target = `${String(side)} | ${String(others ?? 'everyone else')}`;
    this.report({ type: 'fault.injected', fault: 'partition', target });
    return () => {
      if (!fabric.partitions.includes(partition)) return;
      fabric.partitions = fabric.partitions.filter((other) => other !== partition);
      this.report({ type: 'fault.ended', fault: 'partition', target });
      fabric.resume();
    };
  }

  /** Ends the partitions that name `host`, by default all of them. What was waiting goes on. */
  heal(host?: string): void {
    const { fabric } = this;
    const name = host && this.card(host).name;
    fabric.partitions = fabric.partitions.filter(
      ({ side, others }) => name && !side.has(name) && !others?.has(name),
    );
    this.report({ type: 'fault.ended', fault: 'partition', target: host ?? 'everyone' });
    fabric.resume();
  }

  /** Makes new frames to and from `host` take `factor` times as long. A factor of 1 undoes it. */
  slow(host: string, factor: number): void {
    this.card(host).slowdown = factor;
    const type = factor === 1 ? 'fault.ended' : 'fault.injected';
    this.report({ type, fault: 'slow-network', target: host });
  }

  /** Calls `act` once, as the `count`-th frame from now arrives on `route`. Unsubscribe to disarm. */
  afterFrames(count: number, route: Route, act: () => void): Subscription {
    return this.after(count, () => 1, route, act);
  }

  /** Calls `act` once, as the frame arrives that makes it `sizeBytes` from now on `route`. */
  afterBytes(sizeBytes: number, route: Route, act: () => void): Subscription {
    return this.after(sizeBytes, ({ frame }) => frame.length, route, act);
  }

  private after(
    goal: number,
    measure: (delivery: Delivery) => number,
    { from, to, address }: Route,
    act: () => void,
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
        find((total) => total >= goal),
      )
      .subscribe(() => act());
  }

  private card(host: string): NetworkCard {
    const card = this.cards.get(host);
    if (card) return card;
    const known = [...this.cards.keys()].join(', ');
    throw new HowdahError('NOT_FOUND', `There is no host called ${host}, only: ${known}.`);
  }
}
