import type { HowdahEvent } from '@howdah/contracts';
import { groupBy, type EventOf } from '../model/events.js';
import { findLastPaths } from '../model/paths.js';
import { size } from '../model/format.js';
import { findTakeovers, type Takeover } from './open-files.js';
import { clientNameOf, clientOf, NAMENODE, worker } from './participants.js';
import { SequenceBuilder, type Participant } from './sequence.js';
import type { TraceFacts } from './trace-facts.js';

type Opened = EventOf<'pipeline.opened'>;

/**
 * Each write of a file: a pipeline for each block, and a shorter one after each failure. If the writer
 * does not close the file, it ends with what the NameNode does about that.
 */
export function findWrites(events: readonly HowdahEvent[], facts: TraceFacts): SequenceBuilder[] {
  const streams = groupBy(events, (event) => ('stream' in event ? event.stream : undefined));
  // Each pipeline has a generation stamp of its own, which ties the daemons' events to the writer's.
  const byStamp = groupBy(events, (event) => ('block' in event ? stampOf(event) : undefined));
  const paths = findLastPaths(events);
  const takeovers = findTakeovers(events);
  return [...streams.values()].flatMap(([first, ...rest]) => {
    if (first?.type !== 'file.opened') return [];
    const pipeline = rest.find((event) => event.type === 'pipeline.opened');
    const path = (pipeline && paths.get(pipeline.block)) ?? first.path;
    return [
      new WriteBuilder(first, path, facts, byStamp).build(rest, takeovers.get(first.stream) ?? []),
    ];
  });
}

function stampOf({ block, generation }: { block: number; generation: number }): string {
  return `${block}_${generation}`;
}

class WriteBuilder extends SequenceBuilder {
  private readonly client: Participant;
  private readonly blocks = new Set<number>();

  constructor(
    private readonly opened: EventOf<'file.opened'>,
    path: string,
    private readonly facts: TraceFacts,
    private readonly byStamp: ReadonlyMap<string, readonly HowdahEvent[]>,
  ) {
    super(`${opened.by === 'append' ? 'Appending to' : 'Writing'} ${path}`);
    this.client = clientOf(opened, facts.racks);
    this.send(this.client, NAMENODE, 'call', `${opened.by}, with a lease`, opened);
  }

  build(events: readonly HowdahEvent[], takeovers: readonly Takeover[]): this {
    const { client } = this;
    const { outages } = this.facts;
    for (const [index, event] of events.entries()) {
      this.section = undefined;
      if (event.type === 'pipeline.opened') this.pipeline(event, events[index + 1]);
      if (event.type === 'file.closed') this.close(event);
    }
    this.section = undefined;
    const isClosed = events.some(({ type }) => type === 'file.closed');
    const abandoned = events.find((event) => event.type === 'file.abandoned');
    const [taken] = takeovers;
    const isSilent = !isClosed && !abandoned;
    const hasDied = isSilent && outages.addDeath(this, client, clientNameOf(this.opened), taken);
    // Outside the simulator, no event tells of a writer's death.
    if (isSilent && !hasDied && taken) this.note(client, 'never closes the file', taken, 'failure');
    // A writer may learn only later that its file was taken.
    const endings = [abandoned ?? [], takeovers].flat().sort((a, b) => a.timeMs - b.timeMs);
    for (const event of endings) this.addEnding(event);
    outages.addOverlapping(this, NAMENODE, 'namenode');
    if (isClosed) return this.end('succeeded');
    if (taken) return this.end('failed');
    if (!abandoned && !hasDied) return this.endUnknown(client);
    return this.endWith(NAMENODE, 'recovers no lease in this trace', 'failed');
  }

  private addEnding(event: Takeover | EventOf<'file.abandoned'>): void {
    if (event.type === 'file.abandoned')
      return this.note(this.client, 'gives up', event, 'failure');
    if (event.type === 'lease.recovered') {
      this.note(NAMENODE, 'recovers the writer’s lease', event, 'failure');
      return this.note(NAMENODE, `closes the file at ${size(event.sizeBytes)}`, event);
    }
    const verb = event.operation === 'delete' ? 'deletes' : 'replaces';
    this.note(NAMENODE, `${verb} the unfinished file`, event, 'failure');
  }

  private close(event: EventOf<'file.closed'>): void {
    // The last commit was part of this call, not a separate one.
    const isJoined = this.steps.at(-1)!.event.type === 'block.committed' && event.committedBytes;
    const label = isJoined ? `${this.steps.pop()!.label}, and complete` : 'complete';
    this.send(this.client, NAMENODE, 'call', label, event);
  }

  /** @param next - What the writer did after this pipeline. */
  private pipeline(opened: Opened, next: HowdahEvent | undefined): void {
    const { client } = this;
    const related = this.byStamp.get(stampOf(opened))!;
    this.addNameNodeCall(
      opened,
      related.find(({ type }) => type === 'block.allocated'),
    );

    // No event is about one packet. A commit, or the offset at which the next pipeline resumes, shows
    // that every node has acknowledged every byte before it.
    let ackedBytes = opened.offset;
    const addPacketsUpTo = (endBytes: number, event: HowdahEvent): void => {
      if (endBytes > ackedBytes) this.addPackets(opened.hosts, endBytes - ackedBytes, event);
      ackedBytes = Math.max(ackedBytes, endBytes);
    };
    for (const event of related) {
      if (event.type !== 'block.committed') continue;
      addPacketsUpTo(event.sizeBytes, event);
      this.send(client, NAMENODE, 'call', `commit ${size(event.sizeBytes)}`, event);
    }
    if (next?.type === 'pipeline.opened' && next.block === opened.block) {
      addPacketsUpTo(next.offset, next);
    }
    if (ackedBytes === opened.offset) {
      this.send(client, this.node(opened.hosts[0]!), 'call', 'opens the pipeline', opened);
    }
    for (const event of related) {
      if (event.type !== 'pipeline.failed') continue;
      this.note(this.node(event.host), `${event.host} drops out`, event, 'failure');
    }
  }

  private addNameNodeCall(opened: Opened, allocated: HowdahEvent | undefined): void {
    const { client, blocks } = this;
    const isRecovery = blocks.has(opened.block);
    const { size: number } = blocks.add(opened.block);
    this.section = `Block ${this.facts.blockLabels.get(opened.block) ?? number}${isRecovery ? ': pipeline recovery' : ''}`;
    if (opened.offset > 0) {
      this.send(client, NAMENODE, 'call', 'updatePipeline', opened);
      this.send(NAMENODE, client, 'reply', `new generation stamp ${opened.generation}`, opened);
    } else {
      this.send(client, NAMENODE, 'call', 'addBlock', allocated ?? opened);
      this.send(NAMENODE, client, 'reply', opened.hosts.join(', '), allocated ?? opened);
    }
  }

  /** Packets down the pipeline, and their acknowledgements back up. */
  private addPackets(hosts: readonly string[], sizeBytes: number, event: HowdahEvent): void {
    const chain = [this.client, ...hosts.map((host) => this.node(host))];
    const hops = hosts.map((_, index) => [chain[index]!, chain[index + 1]!] as const);
    for (const [up, down] of hops)
      this.send(up, down, 'data', `packets: ${size(sizeBytes)}`, event);
    for (const [up, down] of hops.toReversed()) this.send(down, up, 'reply', 'acks', event);
    this.weight += sizeBytes;
  }

  private node(host: string): Participant {
    return worker('DataNode', host, this.facts.racks);
  }
}
