import type { HowdahEvent } from '@howdah/contracts';
import type { Delivery, SimulatedCluster } from '@howdah/simulator';
import {
  PLACES,
  type Film,
  type Flight,
  type Note,
  type Phase,
  type Scene,
  type Spot,
} from '../film.js';
import { DAEMON_HOSTS, NODES } from '../scenario.js';
import { Blocks } from './blocks.js';
import { Narrator, type Line } from './narrator.js';
import { INPUT, type Cut } from './set-up.js';
import { Tasks } from './tasks.js';
import { Wiretap, type Traffic } from './wiretap.js';

/** Records what a cluster's daemons report and what its network carries. It changes nothing. */
export class Camera {
  private readonly tasks = new Tasks();
  private readonly narrator: Narrator;
  private readonly wiretap = new Wiretap();
  private readonly scenes: Scene[] = [];
  private readonly flights: Flight[] = [];
  private readonly notes: Note[] = [];
  private startMs = Infinity;
  private latestScene = '';

  /** Where the replicas are. */
  readonly blocks: Blocks;

  /** Make it before the cluster starts, so that it hears each connection from its first frame. */
  constructor(
    private readonly cluster: SimulatedCluster,
    cut: Cut,
  ) {
    this.blocks = new Blocks(cut);
    this.narrator = new Narrator(cut, this.blocks, this.tasks);
    cluster.sim.network.deliveries$.subscribe((delivery) => {
      const traffic = this.wiretap.read(delivery);
      if (traffic && delivery.sentMs >= this.startMs) this.track(delivery, traffic);
    });
  }

  /** The time in the film, to the microsecond. */
  get nowMs(): number {
    return this.timeOf(this.cluster.elapsedMs);
  }

  /** When the latest note was made. */
  get latestNoteMs(): number {
    return this.notes.at(-1)!.atMs;
  }

  /** How many entries the longest list of the film has. */
  get entries(): number {
    return Math.max(this.scenes.length, this.flights.length, this.notes.length);
  }

  /** Whether some job is still running. */
  get seesWork(): boolean {
    return [...this.tasks.jobs.values()].some(({ isOver }) => !isOver);
  }

  /** Starts the film. */
  roll(): void {
    this.startMs = this.cluster.elapsedMs;
    this.cluster.events$.subscribe((event) => this.see(event));
    this.note(this.narrator.opening());
  }

  /** Adds to the narration. */
  note(line: Line): void {
    this.notes.push({ atMs: this.nowMs, ...line });
    this.shoot();
  }

  /** Starts a chapter. */
  enter(phase: Phase): void {
    this.tasks.phase = phase;
    this.shoot();
  }

  /** All that was recorded up to `lengthMs`. */
  cutAt(lengthMs: number): Pick<Film, 'lengthMs' | 'scenes' | 'flights' | 'notes'> {
    const { scenes, notes } = this;
    return {
      lengthMs,
      scenes,
      notes,
      flights: this.flights.filter(({ arrivedMs }) => arrivedMs <= lengthMs),
    };
  }

  private see(event: HowdahEvent): void {
    this.blocks.see(event);
    this.tasks.see(event);
    if (event.type === 'file.closed' && event.path === INPUT) this.tasks.phase = 'submit';
    const line = this.narrator.tell(event);
    if (line) this.note(line);
    else this.shoot();
  }

  private track({ from, to, sentMs }: Delivery, traffic: Traffic): void {
    if (!isPlace(from) || !isPlace(to)) return;
    const route = {
      from: { host: from },
      to: { host: to },
      sentMs: this.timeOf(sentMs),
      arrivedMs: this.nowMs,
    };
    const cargo = this.cargoOf(traffic, from, to);
    if (cargo || from !== to) this.flights.push({ kind: 'call', ...route, ...cargo });
  }

  /** What sets a flight apart from a plain call. */
  private cargoOf(
    traffic: Traffic,
    from: Spot['host'],
    to: Spot['host'],
  ): Partial<Flight> | undefined {
    if (traffic.kind === 'call') return undefined;
    if (traffic.kind === 'partition') {
      const label = this.tasks.get(traffic.map)?.label;
      const { partition } = traffic;
      return {
        kind: 'partition',
        from: { host: from, part: `${label}out` },
        to: { host: to, part: 'reduce' },
        label,
        partition,
      };
    }
    const block = this.blocks.get(traffic.block);
    if (!block) return undefined;
    const { label, partition } = block;
    const replicaOn = (host: Spot['host']): Spot => ({ host, part: label });
    const cargo = {
      kind: traffic.kind,
      from: replicaOn(from),
      to: replicaOn(to),
      label,
      partition,
    };
    if (traffic.kind === 'ack') return from === to ? undefined : cargo;
    const isStored = block.replicas.get(to)?.state === 'writing';
    this.blocks.arrive(block, to, traffic.end);
    this.shoot();
    if (traffic.kind === 'read' && !isStored) return { ...cargo, to: { host: to, part: 'map' } };
    return from === to ? { ...cargo, from: { host: from, part: 'reduce' } } : cargo;
  }

  /** Adds a scene, if anything on the stage has changed. */
  private shoot(): void {
    const { blocks, tasks, cluster, scenes, nowMs } = this;
    const nodes = NODES.map((host) => [
      host,
      { replicas: blocks.on(host), isDead: blocks.dead.has(host), ...tasks.on(host) },
    ]);
    const scene = {
      phase: tasks.phase,
      down: DAEMON_HOSTS.filter((host) => !cluster.isUp(host)),
      nodes: Object.fromEntries(nodes) as Scene['nodes'],
      jobs: tasks.summary(),
      ...blocks.summary(),
    };
    const json = JSON.stringify(scene);
    if (json === this.latestScene) return;
    this.latestScene = json;
    if (scenes.at(-1)?.atMs === nowMs) scenes.pop();
    scenes.push({ atMs: nowMs, ...scene });
  }

  private timeOf(elapsedMs: number): number {
    return Math.round((elapsedMs - this.startMs) * 1000) / 1000;
  }
}

function isPlace(host: string): host is Spot['host'] {
  return (PLACES as readonly string[]).includes(host);
}
