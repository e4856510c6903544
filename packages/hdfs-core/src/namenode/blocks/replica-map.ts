import { invariant, type Reporter } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { ReplicaReport } from '../../protocol/datanode-protocol.js';
import { covers, type Block } from '../../protocol/types.js';
import type { Namespace } from '../namespace/namespace.js';
import type { StoredBlock } from '../namespace/inode.js';
import type { SafeMode } from '../safe-mode.js';
import type { DataNodeInfo } from './datanode-info.js';

/** A `stale` replica missed a write and is never served. A `corrupt` one is read only if the others fail. */
export type Fault = 'stale' | 'corrupt';

type ByNode<T> = Map<StoredBlock, Map<DataNodeInfo, T>>;

/** Which DataNode has which replica, and in what state. All of it comes from their reports. */
export class ReplicaMap {
  /** Notified when a replica of a block that is being written is reported. */
  readonly flushReported = new Signal();
  /** The replicas that do not count. Good ones are in {@link StoredBlock.holders}. */
  private readonly faults: ByNode<Fault> = new Map();
  /** The latest reports on blocks that are being written, to be checked again at each commit. */
  private readonly flushes: ByNode<ReplicaReport> = new Map();

  constructor(
    private readonly namespace: Namespace,
    private readonly safeMode: SafeMode,
    private readonly minReplication: number,
    private readonly report: Reporter,
  ) {}

  /** The blocks that have a replica that does not count. */
  get faultyBlocks(): StoredBlock[] {
    return [...this.faults.keys()];
  }

  /** The nodes whose replicas of `block` do not count. */
  faultsOf(block: StoredBlock): [DataNodeInfo, Fault][] {
    return [...(this.faults.get(block) ?? [])];
  }

  /** Whether `node` has reported that it has `flushed` of `block` on disk. */
  hasFlushed(block: StoredBlock, node: DataNodeInfo, flushed: Block): boolean {
    const replica = this.flushes.get(block)?.get(node);
    return replica?.condition === 'good' && covers(replica, flushed);
  }

  /** Records one report. Returns the block, if a file has it. */
  record(node: DataNodeInfo, replica: ReplicaReport): StoredBlock | undefined {
    if (node.commands?.outdates(replica)) return undefined;
    if (replica.generation > this.namespace.generation) this.noteLostEdits(node, replica);
    const block = this.namespace.blocks.get(replica.id);
    if (!block) {
      if (replica.condition !== 'gone') this.delete(replica, node, 'no file has this block');
    } else if (replica.condition === 'gone') {
      this.forget(block, node);
    } else {
      if (this.namespace.isBeingWritten(block)) {
        put(this.flushes, block, node, replica);
        this.flushReported.notify();
      }
      this.classify(block, node, replica);
    }
    return block;
  }

  /** Forgets the replicas on `node`, except those of the blocks `kept`. Returns their blocks. */
  forgetNode(node: DataNodeInfo, kept?: ReadonlySet<number>): StoredBlock[] {
    const lost: StoredBlock[] = [];
    for (const [block, faults] of this.faults) if (faults.has(node)) lost.push(block);
    // A list of blocks for each node would always cost memory; this walk is rarely needed.
    for (const block of this.namespace.blocks.values()) {
      if (block.isHeldBy(node) && !kept?.has(block.id)) lost.push(block);
    }
    const forgotten = lost.filter(({ id }) => !kept?.has(id));
    for (const block of forgotten) this.forget(block, node);
    return forgotten;
  }

  /** Whether any replica is thought to be on `node`. */
  knowsOf(node: DataNodeInfo): boolean {
    return node.replicaCount > 0 || [...this.faults.values()].some((faults) => faults.has(node));
  }

  /** Stops counting a replica that a reader found corrupt, and asks its node to verify it. */
  suspect(block: StoredBlock, node: DataNodeInfo, reason: string): void {
    if (!block.isHeldBy(node)) return;
    this.markFaulty(block, node, 'corrupt', reason);
    drop(this.flushes, block, node);
    node.commands?.push({ kind: 'verify', id: block.id });
  }

  /** Checks every replica of a block that has grown. */
  committed(block: StoredBlock): void {
    const flushes = this.flushes.get(block) ?? new Map<DataNodeInfo, ReplicaReport>();
    for (const node of this.nodesOf(block)) {
      const replica = flushes.get(node);
      if (replica) this.classify(block, node, replica);
      else this.markFaulty(block, node, 'stale', 'it was not in the pipeline');
    }
  }

  /** Notes that a block can no longer grow. */
  completed(block: StoredBlock): void {
    this.flushes.delete(block);
  }

  /** Deletes every replica of a block that no file has any more. */
  removed(block: StoredBlock): void {
    for (const node of this.nodesOf(block)) this.discard(block, node, 'no file has this block');
  }

  /** Forgets a replica, and tells its node to delete it. */
  discard(block: StoredBlock, node: DataNodeInfo, reason: string): void {
    this.forget(block, node);
    this.delete(block, node, reason);
  }

  private nodesOf(block: StoredBlock): DataNodeInfo[] {
    return [...block.holders, ...(this.faults.get(block)?.keys() ?? [])];
  }

  /** A node that is not connected will report the replica again, and be told then. */
  private delete({ id, generation }: Block, node: DataNodeInfo, reason: string): void {
    if (!node.commands) return;
    node.commands.delete(id, this.namespace.generation);
    this.report({ type: 'replica.delete-ordered', block: id, generation, host: node.host, reason });
  }

  private classify(block: StoredBlock, node: DataNodeInfo, replica: ReplicaReport): void {
    if (replica.generation < block.generation) {
      this.markFaulty(block, node, 'stale', `it has generation stamp ${replica.generation}`);
    } else if (replica.condition === 'corrupt') {
      this.markFaulty(block, node, 'corrupt', 'its DataNode found damage');
    } else if (replica.sizeBytes < block.sizeBytes) {
      const reason = `it has ${replica.sizeBytes} of ${block.sizeBytes} bytes`;
      this.markFaulty(block, node, 'corrupt', reason);
    } else {
      drop(this.faults, block, node);
      this.setHolder(block, node, true);
    }
  }

  private markFaulty(block: StoredBlock, node: DataNodeInfo, fault: Fault, reason: string): void {
    if (this.faults.get(block)?.get(node) === fault) return;
    this.setHolder(block, node, false);
    put(this.faults, block, node, fault);
    const { id, generation } = block;
    this.report({ type: `replica.${fault}`, block: id, generation, host: node.host, reason });
  }

  private forget(block: StoredBlock, node: DataNodeInfo): void {
    this.setHolder(block, node, false);
    drop(this.faults, block, node);
    drop(this.flushes, block, node);
  }

  private setHolder(block: StoredBlock, node: DataNodeInfo, isHolder: boolean): void {
    if (block.isHeldBy(node) === isHolder) return;
    const others = block.holders.filter((holder) => holder !== node);
    const change = isHolder ? 1 : -1;
    block.holders = isHolder ? [...others, node] : others;
    node.replicaCount += change;
    invariant(node.replicaCount >= 0, "a node's count of replicas is not negative");
    if (others.length === this.minReplication - 1 && block.sizeBytes > 0) {
      this.safeMode.countLocated(change);
    }
  }

  /** A stamp is logged before any DataNode sees it, so an unknown one means that the log has lost edits. */
  private noteLostEdits(node: DataNodeInfo, { generation }: ReplicaReport): void {
    this.namespace.generation = generation;
    this.safeMode.enter(
      `${node.host} has replicas that are newer than this namespace, so edits are missing. Start ` +
        'from a more recent name directory if there is one: leaving safe mode deletes those replicas.',
    );
  }
}

function put<T>(map: ByNode<T>, block: StoredBlock, node: DataNodeInfo, value: T): void {
  map.set(block, (map.get(block) ?? new Map<DataNodeInfo, T>()).set(node, value));
}

function drop<T>(map: ByNode<T>, block: StoredBlock, node: DataNodeInfo): void {
  const byNode = map.get(block);
  if (byNode?.delete(node) && byNode.size === 0) map.delete(block);
}
