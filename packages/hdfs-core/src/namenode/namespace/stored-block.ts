import type { Block } from '../../protocol/types.js';
import type { DataNodeInfo } from '../blocks/datanode-info.js';
import type { INodeFile } from './inode.js';

/** A block in the NameNode's memory. Its holders come from reports, and are never stored. */
export class StoredBlock implements Block {
  // Most blocks have three holders, and three fields take less than half the memory of an array.
  private first?: DataNodeInfo;
  private second?: DataNodeInfo;
  private third?: DataNodeInfo;
  private others?: readonly DataNodeInfo[];

  constructor(
    readonly id: number,
    public generation: number,
    public sizeBytes: number,
    /** The file that it is part of. */
    public file: INodeFile,
  ) {}

  /** The DataNodes that have a good replica. */
  get holders(): readonly DataNodeInfo[] {
    if (!this.first) return [];
    if (!this.second) return [this.first];
    if (!this.third) return [this.first, this.second];
    return [this.first, this.second, this.third, ...(this.others ?? [])];
  }

  set holders(nodes: readonly DataNodeInfo[]) {
    [this.first, this.second, this.third] = nodes;
    this.others = nodes.length > 3 ? nodes.slice(3) : undefined;
  }

  /** Whether `node` has a good replica. */
  isHeldBy(node: DataNodeInfo): boolean {
    const isInField = node === this.first || node === this.second || node === this.third;
    return isInField || this.others?.includes(node) === true;
  }

  /** The block as it is now, for a message. */
  describe(): Block {
    return { id: this.id, generation: this.generation, sizeBytes: this.sizeBytes };
  }
}
