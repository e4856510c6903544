import { invariant } from '@howdah/contracts';
import { WorkQueue } from '../../common/work-queue.js';
import type { StoredBlock } from '../namespace/inode.js';

/** The blocks that lack replicas, those at most risk of loss first. */
export class NeededReplications {
  /** Blocks that nothing can be done for until a DataNode joins or returns. */
  readonly forNodes = new WorkQueue<StoredBlock>();
  /** Blocks to look at again in a while: a copy failed, or no node had room. */
  readonly forRetry = new WorkQueue<StoredBlock>();

  private readonly lastReplica = new WorkQueue<StoredBlock>();
  private readonly underOneThird = new WorkQueue<StoredBlock>();
  private readonly others = new WorkQueue<StoredBlock>();
  private readonly byPriority = [this.lastReplica, this.underOneThird, this.others];

  /** How many are ready to be copied. */
  get size(): number {
    return this.byPriority.reduce((sum, queue) => sum + queue.size, 0);
  }

  /** Queues a block that has `live` of its `wanted` replicas. */
  add(block: StoredBlock, live: number, wanted: number): void {
    invariant(live < wanted, 'only a block that lacks replicas is queued');
    if (live <= 1) this.lastReplica.add(block);
    else if (live * 3 < wanted) this.underOneThird.add(block);
    else this.others.add(block);
  }

  /** Takes a block out of the queues. It stays in `forRetry`, or a failed copy would repeat at once. */
  remove(block: StoredBlock): void {
    for (const queue of this.byPriority) queue.delete(block);
    this.forNodes.delete(block);
  }

  /** Takes the block that needs a copy most. */
  take(): StoredBlock | undefined {
    return this.byPriority.find((queue) => queue.size > 0)?.take(1)[0];
  }
}
