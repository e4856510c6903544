import type { StoredBlock } from '../namespace/stored-block.js';
import type { DataNodeInfo } from './datanode-info.js';

/** A copy that has been ordered and has not ended. */
export interface PendingCopy {
  /** What is copied. */
  readonly block: StoredBlock;
  /** Who fetches it. */
  readonly target: DataNodeInfo;
  /** When it was ordered, in the NameNode's uptime. */
  readonly orderedAtMs: number;
  /** For the balancer: the replica that it replaces, and who waits for the outcome. */
  readonly move?: { readonly from: DataNodeInfo; ended(isMoved: boolean): void };
}

/** The copies under way. They count as replicas, so that no more are ordered than are needed. */
export class PendingCopies {
  private readonly byBlock = new Map<number, PendingCopy[]>();

  /** All of them. */
  get all(): PendingCopy[] {
    return [...this.byBlock.values()].flat();
  }

  /** Those of one block. */
  of(id: number): readonly PendingCopy[] {
    return this.byBlock.get(id) ?? [];
  }

  /** Notes an order. */
  add(copy: PendingCopy): void {
    this.byBlock.set(copy.block.id, [...this.of(copy.block.id), copy]);
    copy.target.copiesIn++;
  }

  /** Notes that a copy has ended, well or not. */
  remove(copy: PendingCopy): void {
    const others = this.of(copy.block.id).filter((other) => other !== copy);
    if (others.length > 0) this.byBlock.set(copy.block.id, others);
    else this.byBlock.delete(copy.block.id);
    copy.target.copiesIn--;
  }
}
