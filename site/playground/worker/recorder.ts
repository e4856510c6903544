import type { HowdahEvent } from '@howdah/contracts';
import type { Delivery, SimulatedCluster } from '@howdah/simulator';
import {
  HOSTS,
  type Recording,
  type Transfer,
  type Note,
  type Phase,
  type Snapshot,
  type Span,
  type Anchor,
} from '../recording.js';
import { DAEMON_HOSTS, NODES, type NodeHost } from '../scenario.js';
import { Blocks } from './blocks.js';
import type { DataCollector } from './data-collector.js';
import { Narrator, type Line } from './narrator.js';
import { INPUT, type TextLayout } from './setup.js';
import { Tasks, type Attempt } from './tasks.js';
import { FrameDecoder, type Traffic } from './frame-decoder.js';

/** Records what a cluster's daemons report and what its network carries. It changes nothing. */
export class Recorder {
  private readonly tasks = new Tasks((host) => this.cluster.isUp(host));
  private readonly narrator: Narrator;
  private readonly decoder = new FrameDecoder();
  private readonly snapshots: Snapshot[] = [];
  private readonly transfers: Transfer[] = [];
  private readonly notes: Note[] = [];
  private startMs = Infinity;
  /** The start of the recording, on the clock of the events. */
  private originMs = 0;
  private latestSnapshot = '';

  readonly blocks: Blocks;

  /** Make it before the cluster starts, so that it sees each connection from its first frame. */
  constructor(
    private readonly cluster: SimulatedCluster,
    layout: TextLayout,
    private readonly data: DataCollector,
  ) {
    this.blocks = new Blocks(layout);
    this.narrator = new Narrator(layout, this.blocks, this.tasks, data, () =>
      cluster.isUp('namenode'),
    );
    cluster.sim.network.deliveries$.subscribe((delivery) => {
      const traffic = this.decoder.read(delivery);
      if (traffic && delivery.sentMs >= this.startMs) this.addTransfer(delivery, traffic);
    });
  }

  /** The time in the recording, to the microsecond. */
  get nowMs(): number {
    return this.timeOf(this.cluster.elapsedMs);
  }

  get latestNoteMs(): number {
    return this.notes.at(-1)!.atMs;
  }

  /** How many entries the longest list of the recording has. */
  get entries(): number {
    return Math.max(this.snapshots.length, this.transfers.length, this.notes.length);
  }

  get hasRunningJob(): boolean {
    return [...this.tasks.jobs.values()].some(({ isOver }) => !isOver);
  }

  /** Starts the recording. Its times count from now. */
  start(): void {
    this.startMs = this.cluster.elapsedMs;
    this.originMs = this.cluster.sim.clock.now();
    this.cluster.events$.subscribe((event) => this.apply(event));
    this.note(this.narrator.opening());
  }

  note(line: Line): void {
    this.notes.push({ atMs: this.nowMs, ...line });
    this.takeSnapshot();
  }

  startPhase(phase: Phase): void {
    this.tasks.phase = phase;
    this.takeSnapshot();
  }

  /** All that was recorded up to `lengthMs`. */
  finishAt(lengthMs: number): Omit<Recording, 'outcome'> {
    const { snapshots, notes } = this;
    return {
      lengthMs,
      snapshots,
      notes,
      transfers: this.transfers.filter(({ arrivedMs }) => arrivedMs <= lengthMs),
      data: this.data.finish(),
      spans: this.tasks.all().map((attempt) => this.spanOf(attempt, lengthMs)),
      successes: [...this.tasks.jobs.values()].flatMap(({ isGuest, tookMs }) =>
        tookMs === undefined ? [] : { isGuest, tookMs },
      ),
      blockIds: this.blocks.ids(),
      trace: this.trace(),
    };
  }

  private spanOf(attempt: Attempt, lengthMs: number): Span {
    const {
      label,
      host,
      job,
      assignedMs,
      endedMs,
      hasSucceeded = false,
      reason,
      endings,
    } = attempt;
    const told = (texts: string[]): string =>
      texts
        .filter(Boolean)
        .map((text) => this.narrator.withLabels(text))
        .join(' ')
        .slice(0, 1000);
    return {
      task: label,
      host: host as NodeHost,
      isGuest: job.isGuest,
      fromMs: assignedMs - this.originMs,
      toMs: endedMs === undefined ? lengthMs : endedMs - this.originMs,
      hasSucceeded,
      whyHere: told([reason]),
      ending: told(endings) || 'It was still running when the recording ended.',
    };
  }

  /** What came before the recording, such as a DataNode's registration, is put at its start. */
  private trace(): string {
    const events = this.cluster.events.map((event) => ({
      ...event,
      timeMs: Math.max(0, event.timeMs - this.originMs),
    }));
    return [{ format: 'howdah-trace', version: 1 }, ...events]
      .map((line) => this.blocks.withLabels(JSON.stringify(line)))
      .join('\n');
  }

  private apply(event: HowdahEvent): void {
    this.blocks.apply(event);
    this.tasks.apply(event);
    this.data.apply(event);
    if (event.type === 'file.closed' && event.path === INPUT) this.tasks.phase = 'submit';
    const line = this.narrator.describe(event);
    if (line) this.note(line);
    else this.takeSnapshot();
  }

  private addTransfer({ from, to, sentMs }: Delivery, traffic: Traffic): void {
    if (!isShownHost(from) || !isShownHost(to)) return;
    const route = {
      from: { host: from },
      to: { host: to },
      sentMs: this.timeOf(sentMs),
      arrivedMs: this.nowMs,
    };
    const payload = this.payloadOf(traffic, from, to);
    if (payload || from !== to) this.transfers.push({ kind: 'call', ...route, ...payload });
  }

  /** The fields that distinguish a transfer of data from a plain call. */
  private payloadOf(
    traffic: Traffic,
    from: Anchor['host'],
    to: Anchor['host'],
  ): Partial<Transfer> | undefined {
    if (traffic.kind === 'call') return undefined;
    if (traffic.kind === 'partition') {
      const label = this.tasks.get(traffic.map)?.label;
      const { partition } = traffic;
      this.data.addSegment(traffic.map, partition, traffic.chunks);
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
    const replicaOn = (host: Anchor['host']): Anchor => ({ host, part: label });
    const payload = {
      kind: traffic.kind,
      from: replicaOn(from),
      to: replicaOn(to),
      label,
      partition,
    };
    if (traffic.kind === 'ack') return from === to ? undefined : payload;
    const isStored = block.replicas.get(to)?.state === 'writing';
    this.blocks.recordArrival(block, to, traffic.end);
    this.takeSnapshot();
    if (traffic.kind === 'read' && !isStored) return { ...payload, to: { host: to, part: 'map' } };
    return from === to ? { ...payload, from: { host: from, part: 'reduce' } } : payload;
  }

  /** Adds a snapshot, if anything that is shown has changed. */
  private takeSnapshot(): void {
    const { blocks, tasks, cluster, snapshots, nowMs } = this;
    const nodes = NODES.map((host) => [
      host,
      { replicas: blocks.on(host), isDead: blocks.dead.has(host), ...tasks.on(host) },
    ]);
    const snapshot = {
      phase: tasks.phase,
      stage: tasks.stage,
      down: DAEMON_HOSTS.filter((host) => !cluster.isUp(host)),
      nodes: Object.fromEntries(nodes) as Snapshot['nodes'],
      jobs: tasks.summary(),
      ...blocks.summary(),
    };
    const json = JSON.stringify(snapshot);
    if (json === this.latestSnapshot) return;
    this.latestSnapshot = json;
    if (snapshots.at(-1)?.atMs === nowMs) snapshots.pop();
    snapshots.push({ atMs: nowMs, ...snapshot });
  }

  private timeOf(elapsedMs: number): number {
    return Math.round((elapsedMs - this.startMs) * 1000) / 1000;
  }
}

function isShownHost(host: string): host is Anchor['host'] {
  return (HOSTS as readonly string[]).includes(host);
}
