import { nearestFirst } from '../../common/topology.js';
import type { CopyOutcome } from '../../protocol/datanode-protocol.js';
import type { StoredBlock } from '../namespace/stored-block.js';
import type { BlockContext } from './block-context.js';
import type { DataNodeInfo } from './datanode-info.js';
import { NeededReplications } from './needed-replications.js';
import { PendingCopies, type PendingCopy } from './pending-copies.js';
import { chooseExcess, chooseTargets, whyUnfit, type Choice } from './placement.js';

const MAX_RETRIES_AT_ONCE = 1000;

/** Brings every block to the number of replicas that its file asks for. */
export class Replication {
  /** The copies under way. */
  readonly pending = new PendingCopies();

  private readonly needed = new NeededReplications();
  /** The nodes that have failed to fetch a block, and so come last next time. */
  private readonly failedTargets = new WeakMap<StoredBlock, DataNodeInfo[]>();
  /** Whether blocks have changed unseen, so that all must be reviewed. */
  private hasMissedChanges = false;
  private retriedAtMs = 0;

  constructor(private readonly context: BlockContext) {}

  /** Looks at a block whose replicas or needs have changed: deletes the spare, queues the rest. */
  review(block: StoredBlock): void {
    const { namespace, replicas } = this.context;
    this.needed.remove(block);
    this.hasMissedChanges ||= this.isPaused;
    if (this.hasMissedChanges) return;
    if (namespace.blocks.get(block.id) !== block || namespace.isBeingWritten(block)) return;

    const wanted = block.file.layout.replication;
    const live = block.holders.filter((node) => node.isInService);
    if (live.length < wanted) {
      const isShort = this.placesOf(block).length < wanted;
      if (isShort && !this.needed.forRetry.has(block)) this.needed.add(block, live.length, wanted);
    } else if (live.length > wanted || replicas.faultsOf(block).length > 0) {
      this.trim(block, live, wanted);
    }
  }

  /** Takes up the blocks that were waiting, now that there are other nodes to use. */
  nodesChanged(): void {
    const { forNodes, forRetry } = this.needed;
    for (const block of [...forNodes.take(), ...forRetry.take()]) this.review(block);
  }

  /** Has every block reviewed before the next copy is ordered. */
  reviewAll(): void {
    this.hasMissedChanges = true;
  }

  /** Orders the copies that there are free hands for. */
  schedule(): void {
    const { namespace, datanodes } = this.context;
    if (this.isPaused) return;
    if (this.hasMissedChanges) {
      this.hasMissedChanges = false;
      for (const block of namespace.blocks.values()) this.review(block);
    }
    if (this.needed.size === 0) return;
    const nodes = datanodes.live;
    const postponed: StoredBlock[] = [];
    for (let block; postponed.length < 4 * nodes.length + 4 && (block = this.needed.take());) {
      if (this.replicate(block, nodes) === 'busy') postponed.push(block);
    }
    for (const block of postponed) this.review(block);
  }

  /** Gives up on copies that take too long, and takes up some blocks that were put off. */
  tick(): void {
    const { uptime, settings } = this.context;
    for (const copy of this.pending.all) {
      if (uptime.ms - copy.orderedAtMs <= settings.copyTimeoutSeconds * 1000) continue;
      this.end(copy, `It took more than ${settings.copyTimeoutSeconds} s.`);
    }
    if (uptime.ms - this.retriedAtMs < settings.copyRetrySeconds * 1000) return;
    this.retriedAtMs = uptime.ms;
    for (const block of this.needed.forRetry.take(MAX_RETRIES_AT_ONCE)) this.review(block);
  }

  /** Takes in how a copy ended. */
  copied(target: DataNodeInfo, { id, failure, corruptSources }: CopyOutcome): void {
    const { datanodes, replicas } = this.context;
    const copy = this.pending.of(id).find((pending) => pending.target === target);
    if (!copy) return;
    for (const source of corruptSources.flatMap((sourceId) => datanodes.get(sourceId) ?? [])) {
      replicas.suspect(copy.block, source, `${target.host} found damage while copying it`);
    }
    this.end(copy, failure);
  }

  /** Gives up on the copies that a node was making. */
  disconnected(node: DataNodeInfo): void {
    for (const copy of this.pending.all.filter(({ target }) => target === node)) {
      this.end(copy, 'It lost its connection to the NameNode.');
    }
  }

  /** Moves a replica for the balancer, and tells whether that worked. */
  move(block: StoredBlock, from: DataNodeInfo, to: DataNodeInfo): Promise<boolean> {
    const isSettled = !this.context.namespace.isBeingWritten(block);
    const isQuiet = isSettled && !this.isPaused && this.pending.of(block.id).length === 0;
    const canTake = !block.isHeldBy(to) && this.isFit(to, block);
    if (!isQuiet || !canTake || !from.isPresent || !block.isHeldBy(from)) {
      return Promise.resolve(false);
    }
    const choice = { node: to, reason: `the balancer moves it from ${from.host}` };
    return new Promise((ended) => this.order(block, choice, { from, ended }));
  }

  /** After a start, a block that seems short may only be waiting for its DataNode to report. */
  private get isPaused(): boolean {
    return this.context.safeMode.isOn || this.context.safeMode.isGathering;
  }

  /** The nodes that have, or are fetching, a replica that counts. */
  private placesOf(block: StoredBlock): DataNodeInfo[] {
    const targets = this.pending.of(block.id).map(({ target }) => target);
    return [...new Set([...block.holders, ...targets])].filter((node) => node.isInService);
  }

  private isFit(node: DataNodeInfo, block: StoredBlock): boolean {
    return whyUnfit(node, block.sizeBytes) === undefined && !node.commands!.isDeleting(block.id);
  }

  /** Deletes only on the strength of replicas whose nodes are known to be up. */
  private trim(block: StoredBlock, live: readonly DataNodeInfo[], wanted: number): void {
    const { replicas } = this.context;
    let sure = live.filter((node) => node.isPresent);
    if (sure.length < live.length) this.needed.forRetry.add(block);
    if (sure.length < wanted) return;
    const movedFrom = this.pending.of(block.id).find(({ move }) => move)?.move?.from;
    while (sure.length > wanted) {
      const { node, reason } = chooseExcess(sure, movedFrom);
      replicas.discard(block, node, reason);
      sure = sure.filter((other) => other !== node);
    }
    for (const [node, fault] of replicas.faultsOf(block)) {
      replicas.discard(block, node, `it is ${fault}, and the block has all its good replicas`);
    }
  }

  private replicate(block: StoredBlock, nodes: readonly DataNodeInfo[]): 'busy' | undefined {
    const { namespace, settings, random } = this.context;
    // An append may have begun since it was queued. It is reviewed again when that ends.
    if (namespace.isBeingWritten(block)) return undefined;
    const existing = this.placesOf(block);
    // A node with a stale or corrupt replica is a target like any other: the copy replaces it.
    const others = nodes.filter((node) => node.isInService && !existing.includes(node));
    const fit = others.filter((node) => this.isFit(node, block));
    if (others.length === 0 || block.holders.length === 0) {
      this.needed.forNodes.add(block);
      return undefined;
    }
    if (fit.length === 0 || !block.holders.some((node) => node.isPresent)) {
      this.needed.forRetry.add(block);
      return undefined;
    }
    const untried = fit.filter((node) => !this.failedTargets.get(block)?.includes(node));
    if (untried.length === 0) this.failedTargets.delete(block);
    const candidates = untried.length > 0 ? untried : fit;
    const { node, reason } = chooseTargets({ candidates, existing, count: 1 }, random)[0]!;
    if (node.copiesIn >= settings.maxCopies) return 'busy';
    const need = `it has ${existing.length} of ${block.file.layout.replication} replicas`;
    this.order(block, { node, reason: `${need}; the new one goes ${reason}` });
    this.review(block);
    return undefined;
  }

  private order(
    block: StoredBlock,
    { node: target, reason }: Choice<DataNodeInfo>,
    move?: PendingCopy['move'],
  ): void {
    const { namespace, uptime, random, report } = this.context;
    const present = block.holders.filter((node) => node.isPresent);
    const sources = nearestFirst(present, target, random).map((node) => node.describe());
    this.pending.add({ block, target, orderedAtMs: uptime.ms, move });
    target.commands!.push({
      kind: 'copy',
      block: block.describe(),
      chunkBytes: block.file.layout.chunkBytes,
      sources,
      stamp: namespace.generation,
    });
    const route = { from: sources[0]!.host, host: target.host };
    const { id, generation } = block;
    report({ type: 'replica.copy-ordered', block: id, generation, ...route, reason });
  }

  private end(copy: PendingCopy, failure: string | undefined): void {
    const { block, target } = copy;
    this.pending.remove(copy);
    if (failure !== undefined) {
      const mention = { block: block.id, generation: block.generation, host: target.host };
      this.context.report({ type: 'replica.copy-failed', ...mention, reason: failure });
      this.failedTargets.set(block, [...(this.failedTargets.get(block) ?? []), target]);
      this.needed.forRetry.add(block);
    }
    this.review(block);
    copy.move?.ended(failure === undefined);
  }
}
