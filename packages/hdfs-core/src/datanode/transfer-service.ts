import { hasCode, HowdahError, messageOf } from '@howdah/contracts';
import { implement, type Channel, type Service } from '@howdah/rpc';
import { pullEach, Signal } from '@howdah/flow';
import { lastValueFrom, merge } from 'rxjs';
import { ignore } from '../common/mutex.js';
import { checkBlockToken } from '../protocol/block-token.js';
import {
  DataTransferProtocol,
  type Ack,
  type Packet,
  type WriteOrder,
} from '../protocol/transfer-protocol.js';
import { Downstream, PipelineFault } from '../transfer/downstream.js';
import type { DataNodeContext } from './context.js';
import { checkIdentityIsStored } from './identity.js';
import { verifyPacket } from './replica-reader.js';
import type { ReplicaWriter } from './replica-writer.js';

/** What a DataNode serves: the bytes of blocks, in and out. */
export function transferService(context: DataNodeContext, isReady: () => boolean): Service {
  const { secret, store, scanner } = context;
  return implement(DataTransferProtocol, {
    async writeBlock({ order, position }, upstream, { user }) {
      checkBlockToken(secret, user, { write: order }, order.token);
      if (!isReady()) throw new HowdahError('NOT_READY', 'The DataNode has not registered yet.');
      await new BlockReceiver(context, order, position, upstream).run();
    },
    async readBlock({ block, offset, end, token }, reader, { user }) {
      checkBlockToken(secret, user, { read: block.id }, token);
      const packets$ = pullEach(store.read(block, offset, end), (packet) => {
        scanner.noteUse();
        return reader.send(packet);
      });
      await lastValueFrom(packets$, { defaultValue: undefined }).catch((error: unknown) => {
        if (hasCode(error, 'NOT_FOUND', 'IO_ERROR')) scanner.suspect(block.id);
        throw error;
      });
    },
  });
}

/**
 * One DataNode's part in a pipeline.
 *
 * ```text
 *            packets              packets
 * upstream ----------> this node ----------> downstream
 *          <----------     |     <----------
 *              acks        v         acks
 *                         disk
 * ```
 */
class BlockReceiver {
  private readonly downstream?: Downstream;
  private readonly stored = new Signal();
  private readonly over = new AbortController();
  private storedPackets = 0;

  constructor(
    private readonly context: DataNodeContext,
    private readonly order: WriteOrder,
    private readonly position: number,
    private readonly upstream: Channel<Packet, Ack>,
  ) {
    if (position + 1 >= order.nodes.length) return;
    const { peers, settings } = context;
    this.downstream = new Downstream(peers, order, position + 1, settings.socketTimeoutMs);
  }

  async run(): Promise<void> {
    const { context, order, upstream, downstream } = this;
    const { storage, store, settings, location, report } = context;
    const depose = (): void =>
      upstream.cancel(
        new HowdahError('STALE_GENERATION', 'The replica was taken from this writer.'),
      );
    let replica: ReplicaWriter | undefined;
    try {
      replica = await store.openForWrite(order, depose);
      await checkIdentityIsStored(storage);
      await this.relay(replica);
      const mention = { block: order.id, generation: order.generation, host: location.host };
      report({ type: 'replica.stored', ...mention, sizeBytes: replica.sizeBytes });
    } catch (error) {
      const failedPosition = error instanceof PipelineFault ? error.position : this.position;
      const fault = { failedPosition, reason: messageOf(error) };
      await upstream.send(fault, settings.socketTimeoutMs).catch(ignore);
    } finally {
      this.over.abort();
      downstream?.close();
      if (replica) await store.release(order.id, replica);
    }
  }

  private async relay(replica: ReplicaWriter): Promise<void> {
    const { order, upstream, downstream } = this;

    const packets$ = pullEach(this.packets(), async (packet) => {
      this.context.scanner.noteUse();
      // Only the last node verifies: the bytes that reach it have passed through all the others.
      if (downstream) await downstream.send(packet);
      else verifyPacket({ chunkBytes: order.chunkBytes, ...packet });
      await replica.write(packet);
      if (packet.flush) await (packet.flush === 'last' ? replica.close() : replica.flush());
      this.storedPackets++;
      this.stored.notify();
      if (!downstream) await upstream.send({ offset: replica.sizeBytes });
    });

    let ackedPackets = 0;
    const acks$ = pullEach(downstream?.acks() ?? [], async (ack) => {
      await this.stored.until(() => this.storedPackets > ackedPackets, this.over.signal);
      ackedPackets++;
      await upstream.send(ack);
    });

    await lastValueFrom(merge(packets$, acks$));
  }

  /** The packets from upstream, up to the last. */
  private async *packets(): AsyncGenerator<Packet, void> {
    for (let packet: Packet | undefined; packet?.flush !== 'last'; yield packet) {
      packet = await this.upstream.receive();
      if (!packet || packet.offset + packet.data.length > this.order.limitBytes) {
        throw new HowdahError('PROTOCOL_ERROR', 'The block does not end with a last packet.');
      }
    }
  }
}
