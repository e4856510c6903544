import { required } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import { WorkQueue } from '../../common/work-queue.js';
import type { Command, ReplicaReport } from '../../protocol/datanode-protocol.js';

/**
 * The commands that wait to be sent to one DataNode. It lasts as long as the connection, and holds
 * no more than a command or two for each replica.
 */
export class CommandQueue {
  /** Notified when there may be something to take. */
  readonly changed = new Signal();

  private commands: Command[] = [];
  private readonly unsentDeletions = new WorkQueue<number>();
  /** For each deletion that the node has not yet confirmed, the newest stamp that it covers. */
  private readonly unconfirmedDeletions = new Map<number, number>();

  constructor(
    /** Ends the connection. */
    readonly disconnect: (reason: string) => void,
  ) {}

  /** How many deletions the node has yet to confirm. */
  get deletionCount(): number {
    return this.unconfirmedDeletions.size;
  }

  push(command: Command): void {
    // One reply is enough for several heartbeats.
    if (command.kind === 'heard' && this.commands.at(-1)?.kind === 'heard') return;
    this.commands.push(command);
    this.changed.notify();
  }

  /** Queues the deletion of a replica, unless it turns out to be newer than `generation`. */
  delete(id: number, generation: number): void {
    this.unconfirmedDeletions.set(id, generation);
    this.unsentDeletions.add(id);
    this.changed.notify();
  }

  /** Whether a deletion of this replica is under way. */
  isDeleting(id: number): boolean {
    return this.unconfirmedDeletions.has(id);
  }

  /** Whether a report is about a replica that is about to be deleted, and so must not count. */
  outdates({ id, generation, condition }: ReplicaReport): boolean {
    const covered = this.unconfirmedDeletions.get(id);
    if (covered === undefined) return false;
    // A deletion that has not been sent will still come, whatever the node says before it.
    const isFinished =
      generation > covered || (condition === 'gone' && !this.unsentDeletions.has(id));
    if (!isFinished) return true;
    this.unconfirmedDeletions.delete(id);
    this.unsentDeletions.delete(id);
    return false;
  }

  /** Whether {@link take} would give anything. */
  hasWork(maxDeletions: number): boolean {
    return this.commands.length > 0 || (maxDeletions > 0 && this.unsentDeletions.size > 0);
  }

  /** Takes the commands to send next. */
  take(maxDeletions: number): Command[] {
    const { commands } = this;
    this.commands = [];
    const ids = this.unsentDeletions.take(maxDeletions);
    const blocks = ids.map((id) => ({
      id,
      generation: required(this.unconfirmedDeletions.get(id), 'the stamp of a queued deletion'),
    }));
    return blocks.length > 0 ? [...commands, { kind: 'delete', blocks }] : commands;
  }
}
