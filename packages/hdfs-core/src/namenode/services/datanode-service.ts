import { HowdahError, messageOf } from '@howdah/contracts';
import { implement, type Channel, type Service } from '@howdah/rpc';
import { pullEach } from '@howdah/flow';
import { lastValueFrom, merge } from 'rxjs';
import {
  DatanodeProtocol,
  unpackReports,
  type Command,
  type News,
} from '../../protocol/datanode-protocol.js';
import type { DataNodeRef } from '../../protocol/types.js';
import { CommandQueue } from '../blocks/command-queue.js';
import type { DataNodeInfo } from '../blocks/datanode-info.js';
import type { Namesystem } from '../namesystem.js';

/** What the NameNode serves to DataNodes, which run as the cluster's owner. */
export function datanodeService(system: Namesystem): Service {
  const namespaceId = system.namespace.id;
  return implement(
    DatanodeProtocol,
    {
      versionRequest: () => ({ namespaceId }),
      async register(request, channel, { signal }) {
        if (request.namespaceId !== namespaceId) {
          throw new HowdahError('INCOMPATIBLE_STORAGE', 'The NameNode has another namespace id.');
        }
        const session = new Session(system, request.node, channel);
        session.node.space = request.space;
        session.node.httpAddress = request.httpAddress;
        await session.run(signal);
      },
    },
    { ownerOnly: true },
  );
}

/** One connection from one DataNode: news comes in, and commands go out. */
class Session {
  readonly node: DataNodeInfo;
  private readonly commands = new CommandQueue((reason) => this.end(reason));
  /** The blocks in the report so far, if there is an older one to compare it with. */
  private reported?: Set<number>;

  constructor(
    private readonly system: Namesystem,
    ref: DataNodeRef,
    private readonly channel: Channel<News, Command>,
  ) {
    this.node = system.datanodes.register(ref, this.commands);
    if (system.replicas.knowsOf(this.node)) this.reported = new Set();
    system.refreshNodes();
  }

  async run(signal: AbortSignal): Promise<void> {
    const news$ = pullEach(this.channel.items(), (news) => this.hear(news));
    const commands$ = pullEach(this.durableCommands(signal), (next) => this.channel.send(next));
    await lastValueFrom(merge(news$, commands$)).catch((error) => this.end(messageOf(error)));
  }

  /** A command waits for the edits behind it: no replica goes for a change that a crash undoes. */
  private async *durableCommands(signal: AbortSignal): AsyncGenerator<Command> {
    const { commands, system } = this;
    const limit = (): number => (system.safeMode.isOn ? 0 : system.settings.deletionsPerCommand);
    for (;;) {
      await commands.changed.until(() => commands.hasWork(limit()), signal);
      const batch = commands.take(limit());
      await system.log.synced();
      yield* batch;
    }
  }

  private hear(news: News): void {
    const { node, system } = this;
    if (node.commands !== this.commands) return;
    system.datanodes.hear(node);
    node.lastContactMs = system.clock.now();
    switch (news.kind) {
      case 'heartbeat':
        node.space = news.space;
        this.commands.push({ kind: 'heard' });
        return;
      case 'replicas':
        this.takeReports(news);
        break;
      case 'reported':
        this.finishReport();
    }
    system.safeMode.update();
    system.replication.schedule();
  }

  private takeReports({ reports, usedBytes, copied }: News & { kind: 'replicas' }): void {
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

  private finishReport(): void {
    const { node, reported } = this;
    const { replicas, replication, report } = this.system;
    this.reported = undefined;
    node.hasReported = true;
    for (const block of reported ? replicas.forgetNode(node, reported) : []) {
      replication.review(block);
    }
    replication.nodesChanged();
    report({ type: 'datanode.reported', host: node.host, replicas: node.replicaCount });
    this.commands.push({ kind: 'accepted' });
  }

  private end(reason: string): void {
    const { node } = this;
    const { replicas, replication, report } = this.system;
    if (node.commands !== this.commands) return;
    node.commands = undefined;
    this.channel.cancel(new HowdahError('CONNECTION_LOST', reason));
    report({ type: 'datanode.disconnected', host: node.host, reason });
    replication.disconnected(node);
    replicas.flushReported.notify();
  }
}
