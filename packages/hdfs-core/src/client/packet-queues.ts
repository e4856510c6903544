import { concatBytes } from '@howdah/io';
import { Signal } from '@howdah/flow';
import type { Packet } from '../protocol/transfer-protocol.js';

/** How many packets the two queues hold between them. This bounds a writer's memory. */
const MAX_PACKETS = 128;
/** How many bytes may travel as one packet. A message costs a node more than 64 KiB of bytes do. */
const MAX_BATCH_BYTES = 2 * 1024 * 1024;
/**
 * With this many batches on their way, further packets wait, and so come to travel together. It is one
 * fewer than the queues hold, so that a whole batch can gather meanwhile.
 */
const MAX_UNACKED_BATCHES = 3;

/** The packets of one block that the whole pipeline does not have yet. */
export class PacketQueues {
  /** Waiting to be sent. */
  private dataQueue: Packet[] = [];
  /** Sent, and waiting for their acks: one for each batch. */
  private ackQueue: Packet[][] = [];
  private size = 0;
  private readonly changed = new Signal();

  /**
   * How many of the next packets are worth laying back to back, so that they can travel together. It
   * grows with the backlog, so a slow writer holds memory for one packet only.
   */
  batchLength(packetBytes: number): number {
    return Math.max(1, Math.min(this.size, Math.floor(MAX_BATCH_BYTES / packetBytes)));
  }

  /** Queues a packet, and resolves when there is room for another. */
  async add(packet: Packet, abort: AbortSignal): Promise<void> {
    this.dataQueue.push(packet);
    this.size++;
    this.changed.notify();
    await this.changed.until(() => this.size < MAX_PACKETS, abort);
  }

  /** Resolves when every packet has been acknowledged. */
  drained(abort: AbortSignal): Promise<void> {
    return this.changed.until(() => this.size === 0, abort);
  }

  /** The batches up to the last, for one pipeline. Each moves to the ack queue as it is taken. */
  async *toSend(broken: AbortSignal): AsyncGenerator<Packet, void> {
    const canSend = (): boolean =>
      this.dataQueue.length > 0 && this.ackQueue.length < MAX_UNACKED_BATCHES;
    for (let joined: Packet | undefined; joined?.flush !== 'last'; yield joined) {
      await this.changed.until(canSend, broken);
      broken.throwIfAborted();
      const batch = [this.dataQueue.shift()!];
      while (follows(batch.at(-1)!, this.dataQueue[0])) batch.push(this.dataQueue.shift()!);
      this.ackQueue.push(batch);
      joined = join(batch);
    }
  }

  /** Lets go of the oldest batch that was sent, and returns its last packet. */
  acknowledge(): Packet {
    const batch = this.ackQueue.shift()!;
    this.size -= batch.length;
    this.changed.notify();
    return batch.at(-1)!;
  }

  /** Puts the unacknowledged packets back at the front of the data queue. */
  rewind(): void {
    this.dataQueue = [...this.ackQueue.flat(), ...this.dataQueue];
    this.ackQueue = [];
  }
}

/** The writer cuts the packets that may travel together from one buffer, back to back. */
function follows(packet: Packet, next: Packet | undefined): boolean {
  return next?.data.buffer === packet.data.buffer;
}

/** Packets that follow one another as one long packet, without a copy of their data. */
function join(batch: readonly Packet[]): Packet {
  const [first, last] = [batch[0]!, batch.at(-1)!];
  const sizeBytes = last.offset + last.data.length - first.offset;
  return {
    offset: first.offset,
    data: new Uint8Array(first.data.buffer, first.data.byteOffset, sizeBytes),
    checksums: concatBytes(batch.map(({ checksums }) => checksums)),
    flush: last.flush,
  };
}
