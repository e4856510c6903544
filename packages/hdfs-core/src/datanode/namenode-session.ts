import { ignore, pullEach, Signal } from '@howdah/flow';
import type { Channel } from '@howdah/rpc';
import { Mutex } from 'async-mutex';
import { lastValueFrom, merge } from 'rxjs';
import { WorkQueue } from '../common/work-queue.js';
import type { SpaceReport } from '../protocol/client-protocol.js';
import {
  packReports,
  type Command,
  type CopyResult,
  type DataNodeMessage,
} from '../protocol/datanode-protocol.js';
import { expiryMs } from '../settings.js';
import { copyReplica, deleteReplicas, recoverReplica } from './commands.js';
import type { DataNodeContext } from './context.js';
import { heartbeats } from './heartbeats.js';
import { checkIdentityIsStored } from './identity.js';

const REPLICAS_PER_PAGE = 10_000;

/** The space that a DataNode offers. If its disk cannot be measured, that is none. */
export async function measureSpace({
  storage,
  store,
  settings,
}: DataNodeContext): Promise<SpaceReport> {
  const { capacityBytes = 0, freeBytes = 0 } = (await storage.space().catch(ignore)) ?? {};
  const offered = (bytes: number): number =>
    Math.min(Math.max(0, Math.floor(bytes) - settings.reservedBytes), Number.MAX_SAFE_INTEGER);
  const { usedBytes } = store;
  return { capacityBytes: offered(capacityBytes), usedBytes, freeBytes: offered(freeBytes) };
}

/**
 * One connection to the NameNode, from registration until it breaks.
 *
 * ```text
 * heartbeats  ---h------h------h------h--->
 * reports     RRR|--r-r------r------------>   the whole block report, then each change
 * commands    <---------c---------cc-------
 * ```
 */
export class NameNodeSession {
  private readonly ended = new AbortController();
  private readonly sending = new Mutex();
  private readonly executing = new Mutex();
  private readonly changedIds = new WorkQueue<number>();
  private readonly changed = new Signal();

  constructor(
    private readonly context: DataNodeContext,
    private readonly channel: Channel<Command, DataNodeMessage>,
    /** Called when the NameNode has processed the block report. */
    private readonly onAccepted: () => void,
  ) {}

  /** Runs until the connection breaks, and throws why it did. */
  async run(): Promise<void> {
    const { context, channel } = this;
    const { environment, settings, store } = context;
    store.onChange = (id) => {
      this.changedIds.add(id);
      this.changed.notify();
    };

    const intervalMs = settings.heartbeatSeconds * 1000;
    const heartbeats$ = heartbeats(intervalMs, () => this.sendHeartbeat(), environment.clock);
    const reports$ = pullEach(this.reports(), (makeMessage) => this.send(makeMessage));
    // Every heartbeat is answered, so silence means that the NameNode is gone.
    const commands$ = pullEach(channel.items(expiryMs(settings)), (command) =>
      this.executing.runExclusive(() => this.execute(command)),
    );

    try {
      await lastValueFrom(merge(heartbeats$, reports$, commands$));
    } finally {
      this.ended.abort();
      channel.cancel();
      store.onChange = ignore;
      // The next block report must not list a replica that an old command is about to delete.
      await this.executing.waitForUnlock();
    }
  }

  private async sendHeartbeat(): Promise<void> {
    const { context } = this;
    const { storage, store } = context;
    store.retryDeletions();
    const [space] = await Promise.all([measureSpace(context), checkIdentityIsStored(storage)]);
    await this.send(() => ({ kind: 'heartbeat', space: { ...space, usedBytes: store.usedBytes } }));
  }

  /** A message is made just before it is sent, so that none has older facts than the one before. */
  private send(makeMessage: () => DataNodeMessage): Promise<void> {
    return this.sending.runExclusive(() => this.channel.send(makeMessage()));
  }

  private reportOn(ids: readonly number[], copied?: CopyResult): () => DataNodeMessage {
    const { store } = this.context;
    return () => {
      const reports = packReports(ids.map((id) => store.describe(id)));
      return { kind: 'replicas', reports, usedBytes: store.usedBytes, copied };
    };
  }

  private async *reports(): AsyncGenerator<() => DataNodeMessage> {
    const { ids } = this.context.store;
    while (ids.length > 0) yield this.reportOn(ids.splice(-REPLICAS_PER_PAGE));
    yield () => ({ kind: 'reported' });
    for (;;) {
      await this.changed.until(() => this.changedIds.size > 0, this.ended.signal);
      yield this.reportOn(this.changedIds.take(REPLICAS_PER_PAGE));
    }
  }

  private async execute(command: Command): Promise<void> {
    const { context } = this;
    const { signal } = this.ended;
    switch (command.kind) {
      case 'heard':
        return;
      case 'accepted':
        return this.onAccepted();
      case 'delete':
        return deleteReplicas(context, command, signal);
      case 'recover':
        return recoverReplica(context, command);
      case 'verify':
        return context.scanner.suspect(command.id);
      case 'copy':
        // Copies run side by side; the NameNode limits how many.
        copyReplica(context, command, signal)
          .then((result) => this.send(this.reportOn([result.id], result)))
          .catch(ignore);
    }
  }
}
