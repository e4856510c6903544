import { Signal } from '@howdah/flow';
import { WorkQueue } from '../../common/work-queue.js';
import type { Command, ReplicaReport } from '../../protocol/datanode-protocol.js';

/**
 * What one DataNode is yet to be told, for as long as its connection lasts. It holds no more than a
 * command or two for each replica.
 */
export class CommandQueue {
  /** Notified when there may be something to take. */
  readonly changed = new Signal();

  private commands: Command[] = [];
  private readonly toDelete = new WorkQueue<number>();
  /** For each deletion that the node has not yet confirmed, the newest stamp that it covers. */
  private readonly doomed = new Map<number, number>();

  constructor(
    /** Ends the connection. */
    readonly hangUp: (reason: string) => void,
  ) {}

  /** How many deletions the node has yet to confirm. */
  get deletionCount(): number {
    return this.doomed.size;
  }

  /** Queues a command. */
  push(command: Command): void {
    if (command.kind === 'heard' && this.commands.at(-1)?.kind === 'heard') return;
    this.commands.push(command);
    this.changed.notify();
  }

  /** Queues the deletion of a replica, unless it turns out to be newer than `generation`. */
  delete(id: number, generation: number): void {
    this.doomed.set(id, generation);
    this.toDelete.add(id);
    this.changed.notify();
  }

  /** Whether a deletion of this replica is under way. */
  isDeleting(id: number): boolean {
    return this.doomed.has(id);
  }

  /** Whether a report is about a replica that is as good as deleted, and so must not count. */
  outdates({ id, generation, condition }: ReplicaReport): boolean {
    const doomed = this.doomed.get(id);
    if (doomed === undefined) return false;
    // A deletion that has not been sent will still come, whatever the node says before it.
    const isOver = generation > doomed || (condition === 'gone' && !this.toDelete.has(id));
    if (!isOver) return true;
    this.doomed.delete(id);
    this.toDelete.delete(id);
    return false;
  }

  /** Whether {@link take} would give anything. */
  hasWork(maxDeletions: number): boolean {
    return this.commands.length > 0 || (maxDeletions > 0 && this.toDelete.size > 0);
  }

  /** Takes the commands to send next. */
  take(maxDeletions: number): Command[] {
    const { commands } = this;
    this.commands = [];
    const ids = this.toDelete.take(maxDeletions);
    const blocks = ids.map((id) => ({ id, generation: this.doomed.get(id)! }));
    return blocks.length > 0 ? [...commands, { kind: 'delete', blocks }] : commands;
  }
}
