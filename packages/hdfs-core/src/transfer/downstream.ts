import { HowdahError, messageOf } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { Channel, RpcClient } from '@howdah/rpc';
import { ignore } from '../common/mutex.js';
import {
  DataTransferProtocol,
  type Ack,
  type Packet,
  type WriteOrder,
} from '../protocol/transfer-protocol.js';

/** The failure of one node of a pipeline. */
export class PipelineFault extends HowdahError {
  constructor(
    /** The node's place in the pipeline, from 0. */
    readonly position: number,
    reason: string,
  ) {
    super('PIPELINE_FAILED', reason);
  }
}

/** The rest of a pipeline, as the writer or a DataNode sees it: packets go down, acks come up. */
export class Downstream {
  private readonly channel: Promise<Channel<Ack, Packet>>;
  private readonly timeoutMs: number;
  private readonly closed = new AbortController();
  private readonly sent = new Signal();
  /** For each packet that waits for its ack, whether it is the last. */
  private readonly unacked: boolean[] = [];

  /** Dials the node at `position` of the order's pipeline. */
  constructor(
    rpc: RpcClient,
    order: WriteOrder,
    private readonly position: number,
    timeoutMs: number,
  ) {
    // Whoever is nearest to a silent node gives up first, so the right node gets the blame.
    this.timeoutMs = timeoutMs * (1 + (order.nodes.length - 1 - position) / 8);
    const node = rpc.stub(DataTransferProtocol, order.nodes[position]!.address);
    this.channel = node.writeBlock({ order, position }, { timeoutMs, signal: this.closed.signal });
    this.channel.catch(ignore);
  }

  /** Sends a packet, once there is room. A failure shows in {@link acks}, which knows whose it is. */
  async send(packet: Packet): Promise<void> {
    this.unacked.push(packet.flush === 'last');
    this.sent.notify();
    await this.channel.then((channel) => channel.send(packet)).catch(ignore);
  }

  /**
   * One ack for each packet, up to the last. A writer may pause for as long as it likes, since time
   * runs only while an ack is due.
   * @throws {@link PipelineFault}
   */
  async *acks(): AsyncGenerator<Ack, void> {
    do {
      await this.sent.until(() => this.unacked.length > 0, this.closed.signal);
      const ack = await this.channel
        .then((channel) => channel.receive(this.timeoutMs))
        .catch((error) => ({ failedPosition: this.position, reason: messageOf(error) }));
      if (!ack) throw new PipelineFault(this.position, 'It ended the pipeline early.');
      if ('reason' in ack) throw new PipelineFault(ack.failedPosition, ack.reason);
      yield ack;
    } while (!this.unacked.shift());
  }

  /** Hangs up, and wakes whoever waits. */
  close(): void {
    this.closed.abort(CLOSED);
    this.channel.then((channel) => channel.cancel(CLOSED), ignore);
  }
}

const CLOSED = new HowdahError('CANCELLED', 'The pipeline was closed.');
