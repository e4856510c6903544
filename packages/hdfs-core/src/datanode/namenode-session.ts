import { pullEach, Signal } from '@howdah/flow';
import type { Channel } from '@howdah/rpc';
import { exhaustMap, ignoreElements, interval, lastValueFrom, merge } from 'rxjs';
import { ignore, Mutex } from '../common/mutex.js';
import { WorkQueue } from '../common/work-queue.js';
import type { SpaceReport } from '../protocol/client-protocol.js';
import {
  packReports,
  type Command,
  type CopyOutcome,
  type News,
} from '../protocol/datanode-protocol.js';
import { expiryMs } from '../settings.js';
import type { DataNodeContext } from './context.js';
import { checkIdentityIsStored } from './identity.js';
import { copyReplica, deleteReplicas, recoverReplica } from './obey.js';

const REPLICAS_PER_PAGE = 10_000;

/** The room in a DataNode. A disk that cannot tell has none. */
export async function measure({ storage, store, settings }: DataNodeContext): Promise<SpaceReport> {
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
  private readonly over = new AbortController();
  private readonly sending = new Mutex();
  private readonly obeying = new Mutex();
  private readonly changedIds = new WorkQueue<number>();
  private readonly changed = new Signal();

  constructor(
    private readonly context: DataNodeContext,
    private readonly channel: Channel<Command, News>,
    /** Called when the NameNode has taken in the block report. */
    private readonly onAccepted: () => void,
  ) {}

  /** Runs until the connection breaks, and throws why it did. */
  async run(): Promise<void> {
    const { context, channel } = this;
    const { environment, settings, storage, store } = context;
    const { clock } = environment;
    store.onChange = (id) => {
      this.changedIds.add(id);
      this.changed.notify();
    };

    const heartbeats$ = interval(settings.heartbeatSeconds * 1000, clock).pipe(
      exhaustMap(async () => {
        store.sweep();
        const [space] = await Promise.all([measure(context), checkIdentityIsStored(storage)]);
        await this.send(() => ({
          kind: 'heartbeat',
          space: { ...space, usedBytes: store.usedBytes },
        }));
      }),
    );
    const reports$ = pullEach(this.reports(), (news) => this.send(news));
    // Every heartbeat is answered, so silence means that the NameNode is gone.
    const commands$ = pullEach(channel.items(expiryMs(settings)), (command) =>
      this.obeying.run(() => this.obey(command)),
    );

    try {
      await lastValueFrom(merge(heartbeats$, reports$, commands$).pipe(ignoreElements()));
    } finally {
      this.over.abort();
      channel.cancel();
      store.onChange = ignore;
      // The next block report must not list a replica that an old command is about to delete.
      await this.obeying.run(ignore);
    }
  }

  /** News is put into words only when its turn comes, so that none is older than what went before. */
  private send(news: () => News): Promise<void> {
    return this.sending.run(() => this.channel.send(news()));
  }

  private reportOn(ids: readonly number[], copied?: CopyOutcome): () => News {
    const { store } = this.context;
    return () => {
      const reports = packReports(ids.map((id) => store.describe(id)));
      return { kind: 'replicas', reports, usedBytes: store.usedBytes, copied };
    };
  }

  private async *reports(): AsyncGenerator<() => News> {
    const { ids } = this.context.store;
    while (ids.length > 0) yield this.reportOn(ids.splice(-REPLICAS_PER_PAGE));
    yield () => ({ kind: 'reported' });
    for (;;) {
      await this.changed.until(() => this.changedIds.size > 0, this.over.signal);
      yield this.reportOn(this.changedIds.take(REPLICAS_PER_PAGE));
    }
  }

  private async obey(command: Command): Promise<void> {
    const { context } = this;
    const { signal } = this.over;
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
          .then((outcome) => this.send(this.reportOn([outcome.id], outcome)))
          .catch(ignore);
    }
  }
}
