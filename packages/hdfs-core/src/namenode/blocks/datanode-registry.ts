import { HowdahError, type Reporter } from '@howdah/contracts';
import type { DataNodeRef } from '../../protocol/types.js';
import type { Uptime } from '../uptime.js';
import type { CommandQueue } from './command-queue.js';
import { DataNodeInfo } from './datanode-info.js';

/** The DataNodes that have registered since the start, and which of them are alive. */
export class DataNodeRegistry {
  private readonly nodes = new Map<string, DataNodeInfo>();

  constructor(
    private readonly expiryMs: number,
    private readonly uptime: Uptime,
    private readonly report: Reporter,
  ) {}

  /** Every node, dead or alive. */
  get all(): DataNodeInfo[] {
    return [...this.nodes.values()];
  }

  get live(): DataNodeInfo[] {
    return this.all.filter(({ liveness }) => liveness !== 'dead');
  }

  /** The node with this storage id. */
  get(id: string): DataNodeInfo | undefined {
    return this.nodes.get(id);
  }

  /**
   * Registers a new node, or one that has returned.
   * @throws `NOT_READY` while another process is connected with the same storage id.
   */
  register({ id, address, host, rack }: DataNodeRef, commands: CommandQueue): DataNodeInfo {
    const node = this.nodes.get(id) ?? new DataNodeInfo(id);
    if (node.commands && node.liveness === 'alive' && node.address !== address) {
      // If its host has only lost power, the old connection breaks at its next use: so use it now.
      node.commands.push({ kind: 'heard' });
      const problem = `The DataNode at ${node.address} has the same storage id. Was a folder copied?`;
      throw new HowdahError('NOT_READY', problem);
    }
    for (const other of this.nodes.values()) {
      if (other === node || other.address === address) {
        other.commands?.disconnect(`${host} has registered at ${address}.`);
      }
    }
    Object.assign(node, { address, host, rack, commands, hasReported: false });
    this.nodes.set(id, node);
    this.noteContact(node);
    this.report({ type: 'datanode.registered', host, rack });
    return node;
  }

  /** Any message from a node shows that it is alive. */
  noteContact(node: DataNodeInfo): void {
    node.contactAtMs = this.uptime.ms;
    node.liveness = 'alive';
  }

  /** Marks the nodes that have stopped sending heartbeats, and returns those that have just died. */
  expire(): DataNodeInfo[] {
    const dead: DataNodeInfo[] = [];
    for (const node of this.live) {
      const silentMs = this.uptime.ms - node.contactAtMs;
      if (silentMs > this.expiryMs / 2) node.liveness = 'silent';
      if (silentMs <= this.expiryMs) continue;
      const reason = `No heartbeat for ${silentMs / 1000} s.`;
      node.commands?.disconnect(reason);
      node.liveness = 'dead';
      this.report({ type: 'datanode.dead', host: node.host, reason });
      dead.push(node);
    }
    return dead;
  }
}
