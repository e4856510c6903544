import { HowdahError, MAX_FRAME_BYTES, type Address, type Connection } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { Life } from '../life.js';
import type { Fabric, Station } from './fabric.js';

/** How much may be sent and not yet read before `send` waits: the two ends' socket buffers. */
const WINDOW_BYTES = 256 * 1024;
/** What a frame costs beyond its bytes, so that empty ones fill the window too. */
const OVERHEAD_BYTES = 64;

/** The process that holds a {@link Socket}. */
export interface SocketOwner {
  readonly station: Station;
  readonly life: Life;
  /** The sets that list the socket for as long as it is open. */
  readonly registers: readonly Set<Socket>[];
}

/** A frame on its way or, without one, the news that the sender has hung up. */
interface Packet {
  readonly frame?: Uint8Array;
  readonly sentMs: number;
  readonly dueMs: number;
}

/** A `send` that waits until the other end has read up to `position`. */
interface BlockedSend {
  readonly position: number;
  resolve(): void;
  reject(error: Error): void;
}

/** One end of a simulated connection. */
export class Socket implements Connection {
  private peer!: Socket;
  private readonly outbox: Packet[] = [];
  private readonly inbox: Uint8Array[] = [];
  private readonly blockedSends: BlockedSend[] = [];
  private readonly arrived = new Signal();
  private sentBytes = 0;
  private readBytes = 0;
  private cableFreeMs = 0;
  private isCarrying = false;
  private isOpen = true;
  private owesReset = false;
  private isCaller = false;

  private constructor(
    private readonly fabric: Fabric,
    private readonly address: Address,
    private readonly connection: symbol,
    private readonly owner: SocketOwner,
  ) {
    for (const register of owner.registers) register.add(this);
  }

  /** The two ends of a new connection to `address`. */
  static pair(fabric: Fabric, address: Address, a: SocketOwner, b: SocketOwner): [Socket, Socket] {
    const connection = Symbol(address);
    const endOf = (owner: SocketOwner): Socket => new Socket(fabric, address, connection, owner);
    const ends: [Socket, Socket] = [endOf(a), endOf(b)];
    [ends[1].peer, ends[0].peer] = ends;
    ends[0].isCaller = true;
    return ends;
  }

  /** The host at the other end. */
  get peerHost(): string {
    return this.peer.owner.station.name;
  }

  send(frame: Uint8Array): Promise<void> {
    return this.owner.life.guard(async () => {
      if (frame.length > MAX_FRAME_BYTES) {
        throw new HowdahError('FRAME_TOO_LARGE', `A frame may not pass ${MAX_FRAME_BYTES} bytes.`);
      }
      if (!this.isOpen) throw this.lost();
      this.transmit(frame);
      this.sentBytes += frame.length + OVERHEAD_BYTES;
      const position = this.sentBytes - WINDOW_BYTES;
      if (position <= this.peer.readBytes) return;
      await new Promise<void>((resolve, reject) => {
        this.blockedSends.push({ position, resolve, reject });
      });
    });
  }

  receive(): Promise<Uint8Array | undefined> {
    const { life } = this.owner;
    return life.guard(async () => {
      await this.arrived.until(() => this.inbox.length > 0 || !this.isOpen);
      const frame = this.inbox.shift();
      if (!frame) return undefined;
      this.readBytes += frame.length + OVERHEAD_BYTES;
      const { blockedSends } = this.peer;
      while (blockedSends[0] && blockedSends[0].position <= this.readBytes) {
        blockedSends.shift()!.resolve();
      }
      return frame;
    });
  }

  close(): void {
    if (this.owner.life.isOver) return;
    if (this.isOpen) this.transmit(undefined);
    this.inbox.length = 0;
    this.end();
  }

  /** Breaks the connection at both ends at once. The frames on their way are lost. */
  cut(): void {
    this.end();
    this.peer.end();
  }

  /** Its process has died. Only some of the frames that it sent had left the host by then. */
  abandon({ isSilent }: { readonly isSilent: boolean }): void {
    this.outbox.length = this.owner.station.random.below(this.outbox.length + 1);
    this.inbox.length = 0;
    this.end();
    if (isSilent) this.owesReset = true;
    else this.transmit(undefined);
  }

  private transmit(frame: Uint8Array | undefined): void {
    const { fabric } = this;
    const [from, to] = [this.owner.station, this.peer.owner.station];
    const sentMs = fabric.clock.elapsedMs;
    const startMs = Math.max(this.cableFreeMs, sentMs);
    this.cableFreeMs = startMs + fabric.transferMs(from, to, frame?.length ?? 0);
    this.outbox.push({ frame, sentMs, dueMs: this.cableFreeMs + fabric.latencyMs(from, to) });
    this.carryNext();
  }

  /** Only the oldest packet is ever in the fabric, so none overtakes another. */
  private carryNext(): void {
    if (this.isCarrying || !this.outbox[0]) return;
    this.isCarrying = true;
    const arrive = (): void => {
      const packet = this.outbox.shift();
      this.isCarrying = false;
      this.carryNext();
      if (packet) this.peer.take(packet);
    };
    const delayMs = this.outbox[0].dueMs - this.fabric.clock.elapsedMs;
    this.fabric.carry(this.owner.station, this.peer.owner.station, arrive, delayMs);
  }

  private take({ frame, sentMs }: Packet): void {
    if (!frame) return this.end();
    if (this.isOpen) {
      this.inbox.push(frame);
      this.arrived.notify();
      const { address, connection, peerHost: from } = this;
      const to = this.owner.station.name;
      const isFromCaller = this.peer.isCaller;
      this.fabric.deliveries.next({ from, to, address, connection, isFromCaller, sentMs, frame });
    } else if (this.owesReset) {
      // The host is back, knows nothing of this connection, and says so.
      this.owesReset = false;
      this.transmit(undefined);
    }
  }

  private end(): void {
    this.isOpen = false;
    for (const register of this.owner.registers) register.delete(this);
    for (const { reject } of this.blockedSends.splice(0)) reject(this.lost());
    this.arrived.notify();
  }

  private lost(): HowdahError {
    return new HowdahError('CONNECTION_LOST', `The connection with ${this.peerHost} has ended.`);
  }
}
