import type { StoredBlock } from '../namespace/inode.js';
import type { BlockContext } from './block-context.js';
import type { DataNodeInfo } from './datanode-info.js';

/** Takes DataNodes out of the cluster without a block ever lacking a replica. */
export class Decommission {
  /** For each node, a block that was found to need it. While it still does, the search is skipped. */
  private readonly blockers = new Map<DataNodeInfo, StoredBlock>();

  constructor(private readonly context: BlockContext) {}

  /** Makes the nodes' states match the list of excluded hosts, and returns whether any changed. */
  refresh(): boolean {
    const { datanodes, namespace, report } = this.context;
    const changed = datanodes.all.filter(
      (node) => namespace.excludedHosts.has(node.host) === node.isInService,
    );
    for (const node of changed) {
      const isLeaving = node.isInService;
      node.service = isLeaving ? 'decommissioning' : 'in-service';
      report({
        type: isLeaving ? 'datanode.decommissioning' : 'datanode.recommissioned',
        host: node.host,
        reason: `It is ${isLeaving ? 'on' : 'no longer on'} the list of excluded hosts.`,
      });
    }
    return changed.length > 0;
  }

  /** Marks the nodes that no block needs any more. */
  tick(): void {
    const { datanodes, safeMode, report } = this.context;
    if (safeMode.isOn) return;
    for (const node of datanodes.all) {
      if (node.service !== 'decommissioning' || !node.isAvailable || this.isNeeded(node)) continue;
      node.service = 'decommissioned';
      const reason = 'Every block on it has all its replicas elsewhere, so it can be stopped.';
      report({ type: 'datanode.decommissioned', host: node.host, reason });
    }
  }

  private isNeeded(node: DataNodeInfo): boolean {
    const { namespace, datanodes, settings } = this.context;
    // A file that asks for ten replicas on a small cluster must not keep a node in use for ever.
    const inService = datanodes.live.filter((other) => other.isInService).length;
    const enough = Math.max(inService, settings.replication);
    const needsNode = (block: StoredBlock): boolean => {
      if (!block.isHeldBy(node)) return false;
      const elsewhere = block.holders.filter((other) => other.isInService && other.isAvailable);
      const wanted = Math.min(block.file.layout.replication, enough);
      return namespace.isBeingWritten(block) || elsewhere.length < wanted;
    };
    const known = this.blockers.get(node);
    if (known && needsNode(known)) return true;
    this.blockers.delete(node);
    for (const block of namespace.blocks.values()) {
      if (!needsNode(block)) continue;
      this.blockers.set(node, block);
      return true;
    }
    return false;
  }
}
