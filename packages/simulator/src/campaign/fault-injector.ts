import type { HowdahEvent } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import { concatMap, filter, map, of, skip, Subscription, take, timer, type Observable } from 'rxjs';
import type { Undo } from '../scenario/faults.js';
import type { SimulatedCluster } from '../scenario/simulated-cluster.js';
import { ReplicaCorrupter } from './replica-corrupter.js';
import type { PlannedFault } from './plan/plan.js';
import type { Jobs } from './workload/jobs.js';

/** How soon a daemon that has stopped by itself is started again. */
const RESTART_MS = 2000;

/** Injects a plan's faults, and ends each one after its duration. */
export class FaultInjector {
  private readonly pending = new Subscription();
  private readonly ended = new Signal();
  private readonly corrupter: ReplicaCorrupter;
  private activeCount = 0;

  /** The faults injected so far. A fault whose event never happens is not injected. */
  readonly injected: PlannedFault[] = [];

  constructor(
    private readonly cluster: SimulatedCluster,
    private readonly jobs: Jobs,
  ) {
    this.corrupter = new ReplicaCorrupter(cluster);
  }

  /** Schedules the faults, and restarts any daemon that stops by itself. */
  schedule(faults: readonly PlannedFault[]): void {
    const { events$, sim } = this.cluster;
    const { clock } = sim;
    for (const fault of faults) {
      const { after, delayMs } = fault;
      const candidates$ = events$.pipe(filter(({ type }) => type === after?.event));
      const trigger$: Observable<HowdahEvent | undefined> = after
        ? candidates$.pipe(skip(after.count - 1), take(1))
        : of(undefined);
      const host$ = trigger$.pipe(
        map((trigger) => (trigger && after?.isAimed && this.nodeOf(trigger)) || fault.host),
        concatMap((host) => timer(delayMs, clock).pipe(map(() => host))),
      );
      this.pending.add(host$.subscribe((host) => this.inject(fault, host)));
    }
    events$.pipe(filter(({ type }) => type === 'daemon.failed')).subscribe(({ source }) => {
      this.endLater(RESTART_MS, () => this.restartIfDown([source]));
    });
  }

  /** Waits until no fault is active, and cancels those that are still pending. */
  async finish(): Promise<void> {
    await this.ended.until(() => this.activeCount === 0);
    this.pending.unsubscribe();
  }

  private inject(fault: PlannedFault, host: string): void {
    this.injected.push(fault);
    const undo = this.apply(fault, host);
    if (undo) this.endLater(fault.durationMs, undo);
  }

  private endLater(delayMs: number, undo: Undo): void {
    this.activeCount++;
    this.cluster.sim.clock.schedule(() => {
      undo();
      this.activeCount--;
      this.ended.notify();
    }, delayMs);
  }

  private apply(fault: PlannedFault, host: string): Undo | void {
    const { cluster, jobs } = this;
    const { sim } = cluster;
    const random = sim.random.fork(`fault ${fault.id}`);
    const disk = random.pick(cluster.disksOf(host));
    switch (fault.kind) {
      case 'kill':
      case 'crash':
        return this.outage([host], fault.kind);
      case 'power-loss':
        return this.outage([host], 'losePower');
      case 'blackout':
        return this.outage(cluster.hosts, 'crash');
      case 'rack-loss': {
        const lost = cluster.loseRack(cluster.nodes.find((node) => node.host === host)!.rack);
        return () => this.restartIfDown(lost);
      }
      case 'crash-in-call': {
        const crash = disk.crashAtCall(fault.call, fault.moment);
        return () => {
          crash.unsubscribe();
          this.restartIfDown([host]);
        };
      }
      case 'partition':
        return cluster.partition(host, fault.others);
      case 'cut': {
        const cut = (): void => sim.network.cut(host, fault.other);
        const subscription = sim.network.afterFrames(
          fault.frame,
          { from: host, to: fault.other },
          cut,
        );
        return this.pending.add(subscription);
      }
      case 'slow':
        return cluster.slow(host, fault.factor);
      case 'disk-full':
        disk.fill(fault.leaveBytes);
        return () => disk.makeRoom();
      case 'disk-error':
        disk.fail({ method: fault.method, times: fault.times });
        return () => disk.repair();
      case 'bit-flip': {
        // If no block has two good replicas yet, wait for the first that has.
        const blocks$ = cluster.events$.pipe(filter(({ type }) => type === 'block.allocated'));
        if (this.corrupter.flip(fault.file, random)) return;
        const subscription = blocks$.subscribe(() => {
          if (this.corrupter.flip(fault.file, random)) subscription.unsubscribe();
        });
        return this.pending.add(subscription);
      }
      case 'bad-map-output':
        return this.pending.add(jobs.damageMapOutput(fault.times));
      case 'failing-tasks':
        return this.pending.add(jobs.failOn(host, fault.times));
      case 'hang':
        return this.pending.add(jobs.hang());
      case 'straggler':
        return jobs.stall(fault.type);
      case 'kill-attempt':
        return jobs.killAttempt();
      case 'kill-job':
        return jobs.killJob();
      case 'change-input':
        return jobs.changeInput(fault.how);
    }
  }

  private outage(hosts: readonly string[], method: 'kill' | 'crash' | 'losePower'): Undo {
    for (const host of hosts) this.cluster.sim.host(host)[method]();
    return () => this.restartIfDown(hosts);
  }

  /** Skips the hosts of clients, which the workload restarts. */
  private restartIfDown(hosts: readonly string[]): void {
    const { cluster } = this;
    cluster.restart(hosts.filter((host) => cluster.hosts.includes(host) && !cluster.isUp(host)));
  }

  private nodeOf(event: HowdahEvent): string | undefined {
    const { cluster } = this;
    if ('attempt' in event) {
      return cluster.eventsOf('attempt.assigned').find((e) => e.attempt === event.attempt)?.host;
    }
    if (event.type === 'pipeline.opened')
      return event.hosts.at(event.generation % event.hosts.length);
    if (event.type === 'block.allocated') return event.targets.at(-1)?.host;
    return cluster.nodes.find(({ host }) => 'host' in event && host === event.host)?.host;
  }
}
