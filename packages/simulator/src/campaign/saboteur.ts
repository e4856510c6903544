import type { HowdahEvent } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import { concatMap, filter, map, of, skip, Subscription, take, timer, type Observable } from 'rxjs';
import type { Undo } from '../scenario/faults.js';
import type { SimulatedCluster } from '../scenario/simulated-cluster.js';
import { BitRot } from './bit-rot.js';
import type { PlannedFault } from './plan/plan.js';
import type { Jobs } from './workload/jobs.js';

/** How soon a daemon that has stopped by itself is started again. */
const RESTART_MS = 2000;

/** Brings a plan's faults about, and ends each in its time. */
export class Saboteur {
  private readonly armed = new Subscription();
  private readonly ended = new Signal();
  private readonly rot: BitRot;
  private inForce = 0;

  /** The faults that have struck. One whose event never comes does not. */
  readonly struck: PlannedFault[] = [];

  constructor(
    private readonly cluster: SimulatedCluster,
    private readonly jobs: Jobs,
  ) {
    this.rot = new BitRot(cluster);
  }

  /** Sets the faults. */
  arm(faults: readonly PlannedFault[]): void {
    const { events$, sim } = this.cluster;
    const { clock } = sim;
    for (const fault of faults) {
      const { after, delayMs } = fault;
      const cues$ = events$.pipe(filter(({ type }) => type === after?.event));
      const cue$: Observable<HowdahEvent | undefined> = after
        ? cues$.pipe(skip(after.count - 1), take(1))
        : of(undefined);
      const host$ = cue$.pipe(
        map((cue) => (cue && after?.isAimed && this.nodeOf(cue)) || fault.host),
        concatMap((host) => timer(delayMs, clock).pipe(map(() => host))),
      );
      this.armed.add(host$.subscribe((host) => this.strike(fault, host)));
    }
    events$.pipe(filter(({ type }) => type === 'daemon.failed')).subscribe(({ source }) => {
      this.endLater(RESTART_MS, () => this.revive([source]));
    });
  }

  /** Waits until no fault is in force, and lets no other strike. */
  async finish(): Promise<void> {
    await this.ended.until(() => this.inForce === 0);
    this.armed.unsubscribe();
  }

  private strike(fault: PlannedFault, host: string): void {
    this.struck.push(fault);
    const undo = this.harm(fault, host);
    if (undo) this.endLater(fault.durationMs, undo);
  }

  private endLater(delayMs: number, undo: Undo): void {
    this.inForce++;
    this.cluster.sim.clock.schedule(() => {
      undo();
      this.inForce--;
      this.ended.notify();
    }, delayMs);
  }

  private harm(fault: PlannedFault, host: string): Undo | void {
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
        return () => this.revive(lost);
      }
      case 'crash-in-call': {
        const crash = disk.crashAtCall(fault.call, fault.moment);
        return () => {
          crash.unsubscribe();
          this.revive([host]);
        };
      }
      case 'partition':
        return cluster.partition(host, fault.others);
      case 'cut': {
        const cut = (): void => sim.network.cut(host, fault.other);
        const trap = sim.network.afterFrames(fault.frame, { from: host, to: fault.other }, cut);
        return this.armed.add(trap);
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
        // If no block can spare a replica yet, the first that can is hit.
        const blocks$ = cluster.events$.pipe(filter(({ type }) => type === 'block.allocated'));
        if (this.rot.flip(fault.file, random)) return;
        const trap = blocks$.subscribe(() => {
          if (this.rot.flip(fault.file, random)) trap.unsubscribe();
        });
        return this.armed.add(trap);
      }
      case 'bad-map-output':
        return this.armed.add(jobs.damageMapOutput(fault.times));
      case 'failing-tasks':
        return this.armed.add(jobs.failOn(host, fault.times));
      case 'hang':
        return this.armed.add(jobs.hang());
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

  private outage(hosts: readonly string[], verb: 'kill' | 'crash' | 'losePower'): Undo {
    for (const host of hosts) this.cluster.sim.host(host)[verb]();
    return () => this.revive(hosts);
  }

  /** A client's host comes back by itself. */
  private revive(hosts: readonly string[]): void {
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
