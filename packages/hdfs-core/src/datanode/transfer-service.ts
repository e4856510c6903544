import { hasCode, HowdahError, messageOf } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { implement, type Channel, type Service } from '@howdah/rpc';
import { lastValueFrom, tap } from 'rxjs';
import { checkBlockToken } from '../protocol/block-token.js';
import {
  DataTransferProtocol,
  type Ack,
  type Packet,
  type WriteRequest,
} from '../protocol/transfer-protocol.js';
import { DownstreamConnection } from '../transfer/downstream.js';
import { PipelineFailure } from '../transfer/stages.js';
import { receiveBlock } from './block-receiver.js';
import type { DataNodeContext } from './context.js';
import { checkIdentityIsStored } from './identity.js';
import type { ReplicaWriter } from './replica-writer.js';

/** What a DataNode serves to clients and to other DataNodes: writing a block, and reading one. */
export function transferService(context: DataNodeContext, isReady: () => boolean): Service {
  const { secret, store, scanner } = context;
  return implement(DataTransferProtocol, {
    async writeBlock({ order: request, position }, upstream, { user }) {
      checkBlockToken(secret, user, { write: request }, request.token);
      if (!isReady()) throw new HowdahError('NOT_READY', 'The DataNode has not registered yet.');
      await writeReplica(context, request, position, upstream);
    },
    async readBlock({ block, offset, end, token }, reader, { user }) {
      checkBlockToken(secret, user, { read: block.id }, token);
      try {
        for await (const packet of store.read(block, offset, end)) {
          scanner.noteUse();
          await reader.send(packet);
        }
      } catch (error) {
        if (hasCode(error, 'NOT_FOUND', 'IO_ERROR')) scanner.suspect(block.id);
        throw error;
      }
    },
  });
}

/** Opens the replica and the next node, and runs the stages. A failure is sent upstream as an ack. */
async function writeReplica(
  { storage, store, scanner, peers, settings, location, report }: DataNodeContext,
  request: WriteRequest,
  position: number,
  upstream: Channel<Packet, Ack>,
): Promise<void> {
  const { id, generation, nodes } = request;
  const downstream =
    position + 1 < nodes.length
      ? new DownstreamConnection(peers, request, position + 1, settings.socketTimeoutMs)
      : undefined;
  const interrupt = (): void =>
    upstream.cancel(new HowdahError('STALE_GENERATION', 'The replica was taken from this writer.'));

  let replica: ReplicaWriter | undefined;
  try {
    replica = await store.openForWrite(request, interrupt);
    await checkIdentityIsStored(storage);
    const acks$ = receiveBlock(request, upstream, replica, downstream);
    await lastValueFrom(acks$.pipe(tap(() => scanner.noteUse())));
    const { sizeBytes } = replica;
    report({ type: 'replica.stored', block: id, generation, host: location.host, sizeBytes });
  } catch (error) {
    const failedPosition = error instanceof PipelineFailure ? error.position : position;
    const failure = { failedPosition, reason: messageOf(error) };
    await upstream.send(failure, settings.socketTimeoutMs).catch(ignore);
  } finally {
    downstream?.close();
    if (replica) await store.release(id, replica);
  }
}
