import type { SpaceReport } from '../../protocol/client-protocol.js';
import {
  unpackReports,
  type Command,
  type DataNodeMessage,
} from '../../protocol/datanode-protocol.js';
import type { DataNodeRef } from '../../protocol/types.js';
import { CommandQueue } from '../blocks/command-queue.js';
import type { DataNodeInfo } from '../blocks/datanode-info.js';
import type { Namesystem } from '../namesystem.js';

/** What a DataNode says about itself when it connects. */
export interface Registration {
  readonly node: DataNodeRef;
  readonly space: SpaceReport;
  /** The `host:port` of its web server, if it has one. */
  readonly httpAddress?: string;
}

/** The NameNode's side of one connection from one DataNode: messages come in, commands go out. */
export class DataNodeSession {
  readonly commands = new CommandQueue((reason) => this.end(reason));
  private readonly node: DataNodeInfo;
  /** The blocks in the block report so far, if there is an older report to compare it with. */
  private reported?: Set<number>;

  /** @throws `NOT_READY` while another process is connected with the same storage id. */
  constructor(
    private readonly system: Namesystem,
    { node, space, httpAddress }: Registration,
    /** Called once, when the session ends. It closes the connection. */
    private readonly onEnd: (reason: string) => void,
  ) {
    this.node = system.datanodes.register(node, this.commands);
    this.node.space = space;
    this.node.httpAddress = httpAddress;
    if (system.replicas.knowsOf(this.node)) this.reported = new Set();
    system.refreshNodes();
  }

  /** Whether {@link takeCommands} would return any. */
  get hasCommands(): boolean {
    return this.commands.hasWork(this.maxDeletions);
  }

  /** Removes and returns the commands to send next. */
  takeCommands(): Command[] {
    return this.commands.take(this.maxDeletions);
  }

  /** Handles a heartbeat, a report on some replicas, or the end of the block report. */
  receive(message: DataNodeMessage, nowMs: number): void {
    const { node, system } = this;
    if (this.hasEnded) return;
    system.datanodes.noteContact(node);
    node.lastContactMs = nowMs;
    switch (message.kind) {
      case 'heartbeat':
        node.space = message.space;
        this.commands.push({ kind: 'heard' });
        return;
      case 'replicas':
        this.recordReplicas(message);
        break;
      case 'reported':
        this.finishBlockReport();
    }
    system.safeMode.update();
    system.replication.schedule();
  }

  /** The node gets no more work. Its replicas still count, until it is declared dead. */
  end(reason: string): void {
    const { node } = this;
    const { replicas, replication, report } = this.system;
    if (this.hasEnded) return;
    node.commands = undefined;
    this.onEnd(reason);
    report({ type: 'datanode.disconnected', host: node.host, reason });
    replication.disconnected(node);
    replicas.flushReported.notify();
  }

  private get hasEnded(): boolean {
    return this.node.commands !== this.commands;
  }

  /** In safe mode, deletions stay in the queue. */
  private get maxDeletions(): number {
    const { safeMode, settings } = this.system;
    return safeMode.isOn ? 0 : settings.deletionsPerCommand;
  }

  private recordReplicas({
    reports,
    usedBytes,
    copied,
  }: DataNodeMessage & { kind: 'replicas' }): void {
    const { node } = this;
    const { replicas, replication } = this.system;
    node.space = { ...node.space, usedBytes };
    for (const replica of unpackReports(reports)) {
      this.reported?.add(replica.id);
      const block = replicas.record(node, replica);
      if (block) replication.review(block);
    }
    if (copied) replication.copied(node, copied);
  }

  private finishBlockReport(): void {
    const { node, reported } = this;
    const { replicas, replication, report } = this.system;
    this.reported = undefined;
    node.hasReported = true;
    // A replica that the node had before, and has not mentioned now, is lost.
    for (const block of reported ? replicas.forgetNode(node, reported) : []) {
      replication.review(block);
    }
    replication.nodesChanged();
    report({ type: 'datanode.reported', host: node.host, replicas: node.replicaCount });
    this.commands.push({ kind: 'accepted' });
  }
}
