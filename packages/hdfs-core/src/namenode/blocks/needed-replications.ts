import { WorkQueue } from '../../common/work-queue.js';
import type { StoredBlock } from '../namespace/stored-block.js';

/** The blocks that lack replicas, the most endangered first. */
export class NeededReplications {
  /** Blocks that nothing can be done for until a DataNode joins or returns. */
  readonly forNodes = new WorkQueue<StoredBlock>();
  /** Blocks to look at again in a while: a copy failed, or no node had room. */
  readonly forRetry = new WorkQueue<StoredBlock>();

  private readonly byPriority = [0, 1, 2].map(() => new WorkQueue<StoredBlock>());

  /** How many are ready to be copied. */
  get size(): number {
    return this.byPriority.reduce((sum, queue) => sum + queue.size, 0);
  }

  /** Queues a block that has `live` of its `wanted` replicas. */
  add(block: StoredBlock, live: number, wanted: number): void {
    const priority = live <= 1 ? 0 : live * 3 < wanted ? 1 : 2;
    this.byPriority[priority]!.add(block);
  }

  /** Takes a block out of the queues. A wait for a retry goes on, or failures would spin. */
  remove(block: StoredBlock): void {
    for (const queue of this.byPriority) queue.delete(block);
    this.forNodes.delete(block);
  }

  /** Takes the block that needs a copy most. */
  take(): StoredBlock | undefined {
    return this.byPriority.find((queue) => queue.size > 0)?.take(1)[0];
  }
}
