import { invariant } from '@howdah/contracts';
import type { StoredBlock } from '../namespace/inode.js';
import type { DataNodeInfo } from './datanode-info.js';

/** A copy that has been requested and has not ended. */
export interface PendingCopy {
  readonly block: StoredBlock;
  /** The DataNode that fetches the replica. */
  readonly target: DataNodeInfo;
  /** When it was requested, in the NameNode's uptime. */
  readonly requestedAtMs: number;
  /** For the balancer: the replica that it replaces, and a callback for the result. */
  readonly move?: { readonly from: DataNodeInfo; ended(isMoved: boolean): void };
}

/** The copies under way. They count as replicas, so that no more are requested than are needed. */
export class PendingCopies {
  private readonly byBlock = new Map<number, PendingCopy[]>();

  get all(): PendingCopy[] {
    return [...this.byBlock.values()].flat();
  }

  /** The copies of the block with this id. */
  of(id: number): readonly PendingCopy[] {
    return this.byBlock.get(id) ?? [];
  }

  add(copy: PendingCopy): void {
    this.byBlock.set(copy.block.id, [...this.of(copy.block.id), copy]);
    copy.target.copiesIn++;
  }

  /** Removes a copy that has succeeded or failed. */
  remove(copy: PendingCopy): void {
    const copies = this.of(copy.block.id);
    invariant(copies.includes(copy), 'a copy ends only once');
    const others = copies.filter((other) => other !== copy);
    if (others.length > 0) this.byBlock.set(copy.block.id, others);
    else this.byBlock.delete(copy.block.id);
    copy.target.copiesIn--;
  }
}
