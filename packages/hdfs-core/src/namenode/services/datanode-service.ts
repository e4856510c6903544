import { HowdahError, messageOf } from '@howdah/contracts';
import { pullEach } from '@howdah/flow';
import { implement, type Service } from '@howdah/rpc';
import { lastValueFrom, merge } from 'rxjs';
import { DatanodeProtocol, type Command } from '../../protocol/datanode-protocol.js';
import { DataNodeSession } from '../calls/datanode-session.js';
import type { EditLog } from '../storage/edit-log.js';
import type { Shell } from './shell.js';

/** What the NameNode serves to DataNodes, which run as the cluster's owner. */
export function datanodeService({ system, log, clock }: Shell): Service {
  const namespaceId = system.namespace.id;
  return implement(
    DatanodeProtocol,
    {
      versionRequest: () => ({ namespaceId }),
      async register(request, channel, { signal }) {
        if (request.namespaceId !== namespaceId) {
          throw new HowdahError('INCOMPATIBLE_STORAGE', 'The NameNode has another namespace id.');
        }
        const session = new DataNodeSession(system, request, (reason) =>
          channel.cancel(new HowdahError('CONNECTION_LOST', reason)),
        );
        const messages$ = pullEach(channel.items(), (next) => session.receive(next, clock.now()));
        const commands$ = pullEach(commandsOf(session, log, signal), (next) => channel.send(next));
        await lastValueFrom(merge(messages$, commands$)).catch((error: unknown) =>
          session.end(messageOf(error)),
        );
      },
    },
    { ownerOnly: true },
  );
}

/** A command waits for the edits before it, so no replica is deleted for an edit that a crash undoes. */
async function* commandsOf(
  session: DataNodeSession,
  log: EditLog,
  signal: AbortSignal,
): AsyncGenerator<Command> {
  for (;;) {
    await session.commands.changed.until(() => session.hasCommands, signal);
    const batch = session.takeCommands();
    await log.synced();
    yield* batch;
  }
}
