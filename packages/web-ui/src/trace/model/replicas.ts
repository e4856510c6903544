import type { BlockEvent, HowdahEvent } from '@howdah/contracts';
import { entry, findRacks, groupBy, type Place } from './events.js';
import { shorten, nodeChoices, type Explanation, type Fact } from './explain.js';
import { findLastPaths } from './paths.js';

/**
 * A replica is `writing` until it is stored or committed; `away` while its DataNode counts as dead;
 * `bad` once it is corrupt or stale, or has dropped out of a pipeline.
 */
export type ReplicaState = 'writing' | 'live' | 'away' | 'bad';

/** One DataNode's copy of a block, from the decision to put it there until it is deleted or lost. */
export interface Replica extends Place {
  /** The number in `blk_<number>`. */
  readonly block: number;
  /** The first event about it. */
  readonly event: HowdahEvent;
  /** Each state, from its time until the next one's. */
  readonly states: { readonly state: ReplicaState; readonly fromMs: number }[];
  /** Why it was put there, and what happened to it. */
  readonly history: Fact[];
  /** When it was deleted or lost, if it was. */
  endMs?: number;
}

/** A file, under its last name. */
export interface StoredFile {
  /** If the trace does not give the path, the block's name. */
  readonly path: string;
  /** The replicas of each of its blocks. */
  readonly blocks: readonly (readonly Replica[])[];
}

/** Every file of which the events show a replica, in the order of their first replicas. */
export function findFiles(events: readonly HowdahEvent[]): StoredFile[] {
  const model = new ReplicaModel(findRacks(events));
  for (const event of events) model.apply(event);
  const paths = findLastPaths(events);
  const blocks = groupBy(model.all, ({ block }) => block);
  const files = groupBy(blocks.keys(), (block) => paths.get(block) ?? `blk_${block}`);
  return [...files].map(([path, ids]) => ({ path, blocks: ids.map((id) => blocks.get(id)!) }));
}

class ReplicaModel {
  readonly all: Replica[] = [];
  /** The replicas that are not gone, by block and host, and by host. */
  private readonly ofBlock = new Map<number, Map<string, Replica>>();
  private readonly onHost = new Map<string, Set<Replica>>();
  /** The hosts of the pipeline that each generation stamp was issued for. */
  private readonly pipelines = new Map<number, readonly string[]>();

  /** The newest block of each file, while none of it is committed. */
  private readonly uncommitted = new Map<string, number>();

  constructor(private readonly racks: ReadonlyMap<string, string>) {}

  apply(event: HowdahEvent): void {
    if ('block' in event) return this.applyBlockEvent(event);
    if (event.type === 'lease.recovered') return this.abandon(event.path, event);
    if (event.type !== 'datanode.dead' && event.type !== 'datanode.reported') return;
    for (const replica of this.onHost.get(event.host) ?? []) {
      const isAway = stateOf(replica) === 'away';
      if (event.type === 'datanode.dead') {
        change(replica, 'away', event, ['Its DataNode was declared dead', event.reason]);
      } else if (isAway && event.type === 'datanode.reported' && event.replicas === 0) {
        this.end(replica, event, ['Gone', 'Its DataNode came back with no good replica.']);
      } else if (isAway) {
        change(replica, replica.states.at(-2)!.state, event, ['Back', 'Its DataNode reported.']);
      }
    }
  }

  private applyBlockEvent(event: HowdahEvent & BlockEvent): void {
    const replicas = entry(this.ofBlock, event.block, () => new Map<string, Replica>());
    const known = 'host' in event ? replicas.get(event.host) : undefined;
    switch (event.type) {
      case 'block.allocated':
        this.abandon(event.path, event);
        this.uncommitted.set(event.path, event.block);
        this.pipelines.set(
          event.generation,
          event.targets.map(({ host }) => host),
        );
        for (const { host, reason } of event.targets) {
          const { history } = this.find(event, host, 'writing');
          history.push([`Why on ${host}`, reason], ...nodeChoices('Passed over', event.passedOver));
        }
        break;
      case 'pipeline.opened':
        this.pipelines.set(event.generation, event.hosts);
        break;
      case 'block.committed':
        this.uncommitted.delete(event.path);
        for (const host of this.pipelines.get(event.generation) ?? []) {
          const replica = replicas.get(host);
          if (replica && stateOf(replica) === 'writing') change(replica, 'live', event);
        }
        break;
      case 'replica.copy-ordered': {
        if (known) this.end(known, event, ['Replaced', 'A new copy was ordered.']);
        const { history } = this.find(event, event.host, 'writing');
        history.push([`Why on ${event.host}`, event.reason], ['Copied from', event.from]);
        break;
      }
      case 'replica.stored':
        change(this.find(event, event.host, 'live'), 'live', event);
        break;
      case 'pipeline.failed':
        if (known) change(known, 'bad', event, ['Dropped from the pipeline', event.reason]);
        break;
      case 'replica.stale':
      case 'replica.corrupt': {
        const name = event.type === 'replica.stale' ? 'Stale' : 'Corrupt';
        change(this.find(event, event.host, 'bad'), 'bad', event, [name, event.reason]);
        break;
      }
      case 'replica.copy-failed':
        if (known) this.end(known, event, ['The copy failed', event.reason]);
        break;
      case 'replica.delete-ordered':
        known?.history.push(['Why it was to be deleted', event.reason]);
        break;
      case 'replica.deleted':
        if (known) this.end(known, event, ['Gone', 'Its DataNode deleted it.']);
    }
  }

  /**
   * Ends the replicas of an uncommitted block. A DataNode that got no byte of it reports no
   * deletion.
   */
  private abandon(path: string, event: HowdahEvent): void {
    const block = this.uncommitted.get(path);
    this.uncommitted.delete(path);
    for (const replica of block === undefined ? [] : this.ofBlock.get(block)!.values()) {
      if (replica.states.some(({ state }) => state === 'live')) continue;
      this.end(replica, event, ['Abandoned', 'Its file continued without this block.']);
    }
  }

  /** The replica of the event's block on `host`. If there was none, one starts in `state`. */
  private find(event: HowdahEvent & BlockEvent, host: string, state: ReplicaState): Replica {
    const { block, timeMs: fromMs } = event;
    return entry(this.ofBlock.get(block)!, host, () => {
      const rack = this.racks.get(host) ?? '';
      const replica = { rack, host, block, event, states: [{ state, fromMs }], history: [] };
      this.all.push(replica);
      entry(this.onHost, host, () => new Set<Replica>()).add(replica);
      return replica;
    });
  }

  private end(replica: Replica, event: HowdahEvent, fact: Fact): void {
    replica.endMs = event.timeMs;
    replica.history.push(fact);
    this.ofBlock.get(replica.block)!.delete(replica.host);
    this.onHost.get(replica.host)!.delete(replica);
  }
}

function stateOf({ states }: Replica): ReplicaState {
  return states.at(-1)!.state;
}

function change(replica: Replica, state: ReplicaState, event: HowdahEvent, fact?: Fact): void {
  if (stateOf(replica) !== state) replica.states.push({ state, fromMs: event.timeMs });
  if (fact) replica.history.push(fact);
}

/** How many live replicas a rack has, from each time until the next. */
export interface RackLoad {
  readonly rack: string;
  /** In order of time. */
  readonly counts: readonly { readonly fromMs: number; readonly count: number }[];
}

/** The live replicas of `files` in each rack, over time. */
export function countByRack(files: readonly StoredFile[]): RackLoad[] {
  const all = files.flatMap(({ blocks }) => blocks.flat());
  return [...groupBy(all, ({ rack }) => rack)].map(([rack, replicas]) => {
    const changes = replicas.flatMap(({ states, endMs }) =>
      states.flatMap(({ state, fromMs }, index) => {
        if (state !== 'live') return [];
        const toMs = states[index + 1]?.fromMs ?? endMs;
        return [{ fromMs, by: 1 }, ...(toMs === undefined ? [] : [{ fromMs: toMs, by: -1 }])];
      }),
    );
    let count = 0;
    changes.sort((a, b) => a.fromMs - b.fromMs);
    return { rack, counts: changes.map(({ fromMs, by }) => ({ fromMs, count: (count += by) })) };
  });
}

/** Why a replica is where it is, and what happened to it. */
export function explainReplica(
  { block, host, event, history }: Replica,
  name = `blk_${block}`,
): Explanation {
  return { title: `${name} on ${host}`, timeMs: event.timeMs, facts: shorten(history), event };
}
