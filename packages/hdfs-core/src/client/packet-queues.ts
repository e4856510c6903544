import { Signal } from '@howdah/rpc';
import type { Packet } from '../protocol/transfer-protocol.js';

/** How many packets the two queues hold between them. This bounds a writer's memory. */
const MAX_PACKETS = 80;

/** The packets of one block that the whole pipeline does not have yet. */
export class PacketQueues {
  /** Waiting to be sent. */
  private dataQueue: Packet[] = [];
  /** Sent, and waiting for their acks. */
  private ackQueue: Packet[] = [];
  private readonly changed = new Signal();

  /** Queues a packet, and resolves when there is room for another. */
  async add(packet: Packet, abort: AbortSignal): Promise<void> {
    this.dataQueue.push(packet);
    this.changed.notify();
    await this.changed.until(() => this.size < MAX_PACKETS, abort);
  }

  /** Resolves when every packet has been acknowledged. */
  drained(abort: AbortSignal): Promise<void> {
    return this.changed.until(() => this.size === 0, abort);
  }

  /** The packets up to the last, for one pipeline. Each moves to the ack queue as it is taken. */
  async *toSend(broken: AbortSignal): AsyncGenerator<Packet, void> {
    for (let packet: Packet | undefined; packet?.flush !== 'last'; yield packet) {
      await this.changed.until(() => this.dataQueue.length > 0, broken);
      broken.throwIfAborted();
      packet = this.dataQueue.shift()!;
      this.ackQueue.push(packet);
    }
  }

  /** Lets go of the oldest packet that was sent, and returns it. */
  acknowledge(): Packet {
    const packet = this.ackQueue.shift()!;
    this.changed.notify();
    return packet;
  }

  /** Puts the unacknowledged packets back at the front of the data queue. */
  rewind(): void {
    this.dataQueue = [...this.ackQueue, ...this.dataQueue];
    this.ackQueue = [];
  }

  private get size(): number {
    return this.dataQueue.length + this.ackQueue.length;
  }
}
