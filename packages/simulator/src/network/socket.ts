import { HowdahError, MAX_FRAME_BYTES, type Address, type Connection } from '@howdah/contracts';
import type { Incarnation } from '../incarnation.js';
import type { Router, Endpoint } from './router.js';

/** How much may be sent and not yet read before `send` waits: the two ends' socket buffers. */
const WINDOW_BYTES = 256 * 1024;
/** What a frame costs beyond its bytes, so that empty ones fill the window too. */
const OVERHEAD_BYTES = 64;

/** The process that holds a {@link Socket}. */
export interface SocketOwner {
  readonly endpoint: Endpoint;
  readonly incarnation: Incarnation;
  /** The sets that list the socket for as long as it is open. */
  readonly socketSets: readonly Set<Socket>[];
}

/** A frame in transit. A packet without a frame means that the sender has closed the connection. */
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
  /** The calls of `receive` that have not returned. */
  private readonly readers: ((frame: Uint8Array | undefined) => void)[] = [];
  private sentBytes = 0;
  private readBytes = 0;
  private linkFreeMs = 0;
  private hasPacketInFlight = false;
  private isOpen = true;
  private mustSendReset = false;
  private isCaller = false;

  private constructor(
    private readonly router: Router,
    private readonly address: Address,
    private readonly connection: symbol,
    private readonly owner: SocketOwner,
  ) {
    for (const set of owner.socketSets) set.add(this);
  }

  /** The two ends of a new connection to `address`. */
  static pair(router: Router, address: Address, a: SocketOwner, b: SocketOwner): [Socket, Socket] {
    const connection = Symbol(address);
    const endOf = (owner: SocketOwner): Socket => new Socket(router, address, connection, owner);
    const ends: [Socket, Socket] = [endOf(a), endOf(b)];
    [ends[1].peer, ends[0].peer] = ends;
    ends[0].isCaller = true;
    return ends;
  }

  /** The host at the other end. */
  get peerHost(): string {
    return this.peer.owner.endpoint.name;
  }

  send(frame: Uint8Array): Promise<void> {
    return this.owner.incarnation.guard(async () => {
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
    return new Promise((resolve) => {
      this.readers.push(resolve);
      this.answerReadersSoon();
    });
  }

  close(): void {
    if (this.owner.incarnation.isOver) return;
    if (this.isOpen) this.transmit(undefined);
    this.inbox.length = 0;
    this.end();
  }

  /** Breaks the connection at both ends at once. The frames on their way are lost. */
  cut(): void {
    this.end();
    this.peer.end();
  }

  /**
   * Called when its process is ended. Only some of the frames that it sent had left the host by
   * then.
   */
  onProcessEnd({ isSilent }: { readonly isSilent: boolean }): void {
    this.outbox.length = this.owner.endpoint.random.below(this.outbox.length + 1);
    this.inbox.length = 0;
    this.end();
    if (isSilent) this.mustSendReset = true;
    else this.transmit(undefined);
  }

  private transmit(frame: Uint8Array | undefined): void {
    const { router } = this;
    const [from, to] = [this.owner.endpoint, this.peer.owner.endpoint];
    const sentMs = router.clock.elapsedMs;
    const startMs = Math.max(this.linkFreeMs, sentMs);
    this.linkFreeMs = startMs + router.transferMs(from, to, frame?.length ?? 0);
    this.outbox.push({ frame, sentMs, dueMs: this.linkFreeMs + router.latencyMs(from, to) });
    this.sendNextPacket();
  }

  /** Only the oldest packet is given to the router, so packets arrive in order. */
  private sendNextPacket(): void {
    if (this.hasPacketInFlight || !this.outbox[0]) return;
    this.hasPacketInFlight = true;
    const arrive = (): void => {
      const packet = this.outbox.shift();
      this.hasPacketInFlight = false;
      this.sendNextPacket();
      if (packet) this.peer.onPacket(packet);
    };
    const delayMs = this.outbox[0].dueMs - this.router.clock.elapsedMs;
    this.router.carry(this.owner.endpoint, this.peer.owner.endpoint, arrive, delayMs);
  }

  private onPacket({ frame, sentMs }: Packet): void {
    if (!frame) return this.end();
    if (this.isOpen) {
      this.inbox.push(frame);
      const { address, connection, peerHost: from } = this;
      const to = this.owner.endpoint.name;
      const isFromCaller = this.peer.isCaller;
      this.router.deliveries.next({ from, to, address, connection, isFromCaller, sentMs, frame });
      this.answerReaders();
    } else if (this.mustSendReset) {
      // The host has restarted and does not know this connection, so it sends a reset, as TCP does.
      this.mustSendReset = false;
      this.transmit(undefined);
    }
  }

  private end(): void {
    this.isOpen = false;
    for (const set of this.owner.socketSets) set.delete(this);
    for (const { reject } of this.blockedSends.splice(0)) reject(this.lost());
    this.answerReadersSoon();
  }

  private canAnswerReader(): boolean {
    const hasNews = this.inbox.length > 0 || !this.isOpen;
    return hasNews && this.readers.length > 0 && !this.owner.incarnation.isOver;
  }

  /** Not at once, since the code that is running may still crash the reader's host. */
  private answerReadersSoon(): void {
    if (this.canAnswerReader()) void Promise.resolve().then(() => this.answerReaders());
  }

  private answerReaders(): void {
    while (this.canAnswerReader()) this.readers.shift()!(this.takeFrame());
  }

  /** Takes the oldest frame, if there is one, which makes room for the other end's sends. */
  private takeFrame(): Uint8Array | undefined {
    const frame = this.inbox.shift();
    if (!frame) return undefined;
    this.readBytes += frame.length + OVERHEAD_BYTES;
    const { blockedSends } = this.peer;
    while (blockedSends[0] && blockedSends[0].position <= this.readBytes) {
      blockedSends.shift()!.resolve();
    }
    return frame;
  }

  private lost(): HowdahError {
    return new HowdahError('CONNECTION_LOST', `The connection with ${this.peerHost} has ended.`);
  }
}
